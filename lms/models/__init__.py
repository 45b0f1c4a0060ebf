from lms.models import acts, erasures, imports, invitations, sign_ins, workers
from lms.models.courses import Course, Group, Learner
from lms.models.jobs import Job
from lms.models.keys import ApiKey
from lms.models.versions import ModelFile, ModelVersion, Predictor

__all__ = [
    "ApiKey",
    "Course",
    "Group",
    "Job",
    "Learner",
    "ModelFile",
    "ModelVersion",
    "Predictor",
    "acts",
    "erasures",
    "imports",
    "invitations",
    "sign_ins",
    "workers",
]
