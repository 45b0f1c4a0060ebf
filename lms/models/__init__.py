from lms.models.courses import Course, Learner
from lms.models.jobs import Job
from lms.models.keys import ApiKey
from lms.models.versions import ModelFile, ModelVersion, Predictor

__all__ = ["ApiKey", "Course", "Job", "Learner", "ModelFile", "ModelVersion", "Predictor"]
