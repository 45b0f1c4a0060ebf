from lms.admin import acts, courses, jobs, keys, learners, users, versions

__all__ = ["acts", "courses", "jobs", "keys", "learners", "users", "versions"]
