"""Long work answers 202 with a job, which the caller then watches."""

from rest_framework import serializers
from rest_framework.response import Response

from lms.api.scope import CourseView
from lms.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "stage", "progress", "error", "result"]
        fields += ["created_at", "started_at", "finished_at", "updated_at"]
        read_only_fields = fields


def accepted(view: CourseView, job: Job) -> Response:
    """Describe it in the schema with `responses={202: JobSerializer}`."""
    shown = JobSerializer(job, context=view.get_serializer_context()).data
    return Response(shown, status=202, headers=view.location(f"jobs/{job.pk}/"))
