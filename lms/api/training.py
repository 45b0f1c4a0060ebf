"""Training, versions and going live: the same paths below a course and below a scale."""

from functools import cached_property
from typing import Any

import django_filters
from django.db.models import QuerySet
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from lms import training
from lms.api.examples import sent
from lms.api.filters import LARGEST_ID, TimeFilter
from lms.api.jobs import JobSerializer, accepted
from lms.api.scope import CourseView
from lms.api.sharing import shared_beyond, subjects_of
from lms.api.versions import PredictorSerializer, VersionSerializer
from lms.models import Course, ModelVersion, Predictor


@extend_schema_serializer(examples=[sent({"preset": "full"})])
class TrainingSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        presets = sorted(self.context["view"].trainer.presets)
        return {"preset": serializers.ChoiceField(presets, required=False)}


@extend_schema_serializer(examples=[sent({"version": 1})])
class LiveVersionSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(min_value=1, max_value=LARGEST_ID)


class VersionFilters(django_filters.FilterSet):
    updated_since = TimeFilter("created_at", "gte", help_text="Only those trained since this time.")


class ModelView(CourseView):
    queryset = ModelVersion.objects.defer("findings")
    kind = ""

    @cached_property
    def subjects(self) -> QuerySet[Any]:
        slug = self.kwargs.get("scale", self.course.slug)
        return subjects_of(self.course, self.kind).filter(slug=slug)

    @cached_property
    def subject(self) -> Any:
        return generics.get_object_or_404(self.subjects)

    @cached_property
    def serves_others(self) -> bool:
        return bool(shared_beyond(self.key, self.subjects))

    @property
    def trainer(self) -> training.Trainer:
        return training.trainer_for(self.kind)

    def find_course(self) -> Course:
        _ = self.subject
        return self.course

    def check_writable(self) -> None:
        super().check_writable()
        if self.serves_others:
            raise PermissionDenied(
                "Other courses share this scale. Changing its model needs a key for all of them.",
                "shared_scale",
            )

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return self.queryset.filter(predictor__in=self.subject.predictors.filter(kind=self.kind))

    def described(self) -> Response:
        # Not `Predictor.objects.of`, which may write.
        rows = self.subject.predictors.filter(kind=self.kind)
        live, fault = rows.values_list("live__number", "fault").first() or (None, "")
        is_barred = self.key.is_read_only or self.course.archived_at or self.serves_others
        model = {
            "live_version": live,
            "fault": fault,
            "may_change": not is_barred,
            "default_preset": self.trainer.default_preset,
        }
        return Response(PredictorSerializer(model).data)


@extend_schema(tags=["models"])
class ModelDetail(ModelView):
    serializer_class = PredictorSerializer

    @extend_schema(summary="See which version of the model is live")
    def get(self, request: Request, **path: Any) -> Response:
        return self.described()


@extend_schema(tags=["models"])
class Training(ModelView):
    serializer_class = TrainingSerializer

    def prepare(self, request: Request) -> None:
        self.given = self.get_serializer(data=request.data)
        self.given.is_valid(raise_exception=True)  # The first time, this imports the engine.

    @extend_schema(
        summary="Start training the model",
        description="If a run that someone asked for is under way, the answer is that run's job.",
        responses={202: JobSerializer},
    )
    def post(self, request: Request, **path: Any) -> Response:
        predictor = Predictor.objects.of(self.subject, self.kind)
        return accepted(self, training.retrain(predictor, by=None, **self.given.validated_data))


@extend_schema(tags=["models"], summary="List the model's versions, with their figures")
class VersionList(ModelView, generics.ListAPIView[ModelVersion]):
    serializer_class = VersionSerializer
    filterset_class = VersionFilters


@extend_schema(tags=["models"], summary="Get a version of the model")
class VersionDetail(ModelView, generics.RetrieveAPIView[ModelVersion]):
    serializer_class = VersionSerializer
    lookup_field = lookup_url_kwarg = "number"


@extend_schema(tags=["models"])
class LiveVersion(ModelView):
    serializer_class = LiveVersionSerializer

    @extend_schema(summary="Make a version live, as to roll back", responses=PredictorSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        version = self.get_queryset().filter(number=given.validated_data["version"]).first()
        if version is None:
            raise serializers.ValidationError({"version": "The model has no such version."})
        if problem := training.why_unusable(version):
            raise serializers.ValidationError({"version": problem})
        training.make_live(version)
        return self.described()


def paths_for(kind: str) -> list[URLPattern]:
    return [
        path("", ModelDetail.as_view(kind=kind)),
        path("training/", Training.as_view(kind=kind)),
        path("versions/", VersionList.as_view(kind=kind)),
        path("versions/<int:number>/", VersionDetail.as_view(kind=kind)),
        path("live/", LiveVersion.as_view(kind=kind)),
    ]
