from essays.models import writing
from essays.models.assignments import Assignment
from essays.models.essays import Essay, validate_text
from essays.models.releases import Release
from essays.models.results import Mark, Score, StoredAnalysis, StoredAppraisal
from essays.models.scales import Scale

__all__ = [
    "Assignment",
    "Essay",
    "Mark",
    "Release",
    "Scale",
    "Score",
    "StoredAnalysis",
    "StoredAppraisal",
    "validate_text",
    "writing",
]
