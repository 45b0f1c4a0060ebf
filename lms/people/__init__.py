"""Courses, learners, groups, invitations and passwords, as a teacher manages them."""
