"""Drafts, versions and dates."""
