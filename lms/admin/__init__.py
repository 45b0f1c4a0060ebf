from lms.admin import acts, courses, jobs, keys, users, versions

__all__ = ["acts", "courses", "jobs", "keys", "users", "versions"]
