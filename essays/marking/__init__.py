"""Marking essays and releasing the marks."""
