"""Adaptive reading."""
