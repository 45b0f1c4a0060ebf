"""Adaptive reading, and how hard a text will be."""
