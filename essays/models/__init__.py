from essays.models import changes, writing
from essays.models.assignments import Assignment
from essays.models.essays import Essay, validate_text
from essays.models.releases import GradebookEntry, Release
from essays.models.results import Mark, Score, StoredAnalysis, StoredAppraisal
from essays.models.scales import Scale

__all__ = [
    "Assignment",
    "Essay",
    "GradebookEntry",
    "Mark",
    "Release",
    "Scale",
    "Score",
    "StoredAnalysis",
    "StoredAppraisal",
    "changes",
    "validate_text",
    "writing",
]
