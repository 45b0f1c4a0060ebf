"""The pages where a learner plays."""
