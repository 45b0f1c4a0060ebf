"""Links by which learners join."""
