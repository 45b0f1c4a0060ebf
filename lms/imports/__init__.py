"""Previews uploaded files, matches them to learners and applies them. Imports rosters."""
