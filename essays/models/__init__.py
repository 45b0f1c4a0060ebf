from essays.models.assignments import Assignment
from essays.models.essays import Essay, validate_text
from essays.models.results import Mark, Score, StoredAnalysis, StoredAppraisal
from essays.models.scales import Scale

__all__ = [
    "Assignment",
    "Essay",
    "Mark",
    "Scale",
    "Score",
    "StoredAnalysis",
    "StoredAppraisal",
    "validate_text",
]
