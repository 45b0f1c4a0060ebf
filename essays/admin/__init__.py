from essays.admin import assignments, essays, scales

__all__ = ["assignments", "essays", "scales"]
