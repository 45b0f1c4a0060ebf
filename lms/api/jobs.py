"""Long work answers 202 with a job, which the caller then watches."""

from functools import cached_property
from typing import Any, NamedTuple

import django_filters
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet
from drf_spectacular.utils import (
    extend_schema,
    extend_schema_field,
    extend_schema_serializer,
)
from rest_framework import generics, serializers
from rest_framework.response import Response

from lms import registry
from lms.api.examples import TIME, answered
from lms.api.filters import Changes
from lms.api.scope import CourseView
from lms.api.sharing import shared_beyond, subjects_of
from lms.models import Course, Job, Predictor

_WITHHELD = "It failed. Other courses share this scale, so only a key for all of them is told why."
_EXAMPLE = {
    "id": 41,
    "kind": "train",
    "state": "queued",
    "stage": "",
    "progress": 0,
    "error": "",
    "result": None,
    "scale": None,
    "model_version": None,
    "created_at": TIME,
    "started_at": None,
    "finished_at": None,
    "updated_at": TIME,
}


class _Owner(NamedTuple):
    scale: str | None = None
    serves_others: bool = False


def _owners(view: CourseView) -> dict[int, _Owner]:
    """The models that the course uses, by ID."""
    owners = {}
    for kind in registry.MODEL_KINDS:
        subjects = subjects_of(view.course, kind)
        slugs, shared = dict(subjects.values_list("pk", "slug")), shared_beyond(view.key, subjects)
        content_type = ContentType.objects.get_for_model(subjects.model)
        found = Predictor.objects.filter(kind=kind, content_type=content_type, object_id__in=slugs)
        for pk, subject in found.values_list("pk", "object_id"):
            scale = None if subjects.model is Course else slugs[subject]
            owners[pk] = _Owner(scale, subject in shared)
    return owners


@extend_schema_serializer(examples=[answered(_EXAMPLE, statuses=(200, 202))])
class JobSerializer(serializers.ModelSerializer[Job]):
    scale = serializers.SerializerMethodField(help_text="The scale that it works on, if any.")
    model_version = serializers.IntegerField(
        source="version.number", read_only=True, allow_null=True, help_text="What a training made."
    )

    class Meta:
        model = Job
        fields = list(_EXAMPLE)
        read_only_fields = fields
        extra_kwargs = {
            "progress": {"help_text": "From 0 to 1."},
            "error": {"help_text": "Why it failed."},
            "result": {"help_text": "Its answer, for the kinds that have one."},
        }

    @extend_schema_field(serializers.CharField(allow_null=True))
    def get_scale(self, job: Job) -> str | None:
        return self._owner_of(job).scale

    def to_representation(self, job: Job) -> dict[str, Any]:
        shown = super().to_representation(job)
        if self._owner_of(job).serves_others:  # A cause can name another course's essay.
            shown |= {"error": job.error and _WITHHELD, "result": None}
        return shown

    def _owner_of(self, job: Job) -> _Owner:
        if job.predictor_id is None:
            return _Owner()
        return self._models.get(job.predictor_id, _Owner(serves_others=True))

    @cached_property
    def _models(self) -> dict[int, _Owner]:
        view = self.context["view"]
        return view.owners if isinstance(view, Jobs) else _owners(view)


def accepted(view: CourseView, job: Job) -> Response:
    """Describe it in the schema with `responses={202: JobSerializer}`."""
    shown = JobSerializer(job, context=view.get_serializer_context()).data
    return Response(shown, status=202, headers=view.location(f"jobs/{job.pk}/"))


class JobFilters(Changes):
    kind = django_filters.CharFilter(help_text="Such as `train`.")
    state = django_filters.ChoiceFilter(choices=Job.State.choices)


class Jobs(CourseView):
    queryset = Job.objects.select_related("version").defer(
        "arguments", "version__metrics", "version__findings"
    )
    serializer_class = JobSerializer

    @cached_property
    def owners(self) -> dict[int, _Owner]:
        return _owners(self)

    def get_queryset(self) -> QuerySet[Job]:
        return self.queryset.filter(Q(course=self.course) | Q(predictor__in=list(self.owners)))


@extend_schema(summary="List the jobs of the course and of its scales")
class JobList(Jobs, generics.ListAPIView[Job]):
    filterset_class = JobFilters

    def get_queryset(self) -> QuerySet[Job]:
        """A shared scale's other jobs would show when another course's essays arrive."""
        shared = [pk for pk, owner in self.owners.items() if owner.serves_others]
        return super().get_queryset().filter(~Q(predictor__in=shared) | Q(kind=registry.TRAIN))


@extend_schema(summary="Get a job, to watch it")
class JobDetail(Jobs, generics.RetrieveAPIView[Job]):
    pass
