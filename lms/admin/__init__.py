from lms.admin import courses, jobs, keys, users, versions

__all__ = ["courses", "jobs", "keys", "users", "versions"]
