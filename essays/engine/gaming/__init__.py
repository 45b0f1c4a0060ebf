"""Takes padding out of essays, and flags those that a person must read."""
