"""Long work answers 202 with a job, which the caller then watches."""

from rest_framework import serializers
from rest_framework.response import Response

from lms.api.scope import CourseView
from lms.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "stage", "progress", "error", "result"]


def accepted(view: CourseView, job: Job) -> Response:
    path = f"/api/v1/courses/{view.course.slug}/jobs/{job.pk}/"
    location = view.request.build_absolute_uri(path)
    return Response(JobSerializer(job).data, status=202, headers={"Location": location})
