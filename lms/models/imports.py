"""Uploads that await their preview, and the names that files know learners by."""
