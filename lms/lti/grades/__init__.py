"""Returns grades to an LMS through an outbox."""
