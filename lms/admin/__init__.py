from lms.admin import acts, courses, jobs, keys, learners, lockouts, users, versions

__all__ = ["acts", "courses", "jobs", "keys", "learners", "lockouts", "users", "versions"]
