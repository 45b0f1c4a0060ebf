from typing import Any

from django.conf import settings
from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models

from lms import registry


class PredictorQuerySet(models.QuerySet["Predictor"]):
    def of(self, subject: models.Model, kind: str) -> "Predictor":
        return self.get_or_create(
            kind=kind, content_type=ContentType.objects.get_for_model(subject), object_id=subject.pk
        )[0]


class Predictor(models.Model):
    """The model of one course or one scale: its versions, and a pointer to the live one."""

    kind = models.CharField(max_length=50)
    content_type = models.ForeignKey(ContentType, on_delete=models.CASCADE)
    object_id = models.PositiveBigIntegerField()
    subject = GenericForeignKey()
    # Not one-to-one: on PostgreSQL, changing a unique column would deadlock with new jobs' keys.
    live = models.ForeignKey("ModelVersion", null=True, on_delete=models.RESTRICT, related_name="+")
    # Why a worker could not load the live version, so that pages can say so without loading it.
    fault = models.TextField(blank=True)
    # For staff, while an earlier version stands in for one whose file is damaged.
    notice = models.TextField(blank=True)
    # A training run during which this rises has read someone who is now erased.
    erasures = models.PositiveIntegerField(default=0)
    # The highest number of a version that has been deleted. No number is given twice.
    last_deleted = models.PositiveIntegerField(default=0)

    objects = PredictorQuerySet.as_manager()

    class Meta:
        verbose_name = "model"
        constraints = [
            models.UniqueConstraint(
                fields=["content_type", "object_id", "kind"], name="one_model_per_subject"
            )
        ]

    def __str__(self) -> str:
        return f"{registry.MODEL_KINDS[self.kind].title} of {self.subject}"


class ModelVersionQuerySet(models.QuerySet["ModelVersion"]):
    def live_for(self, subject: models.Model, kind: str) -> "ModelVersion | None":
        return self.filter(
            predictor__kind=kind,
            predictor__content_type=ContentType.objects.get_for_model(subject),
            predictor__object_id=subject.pk,
            predictor__live=models.F("pk"),
        ).first()


class ModelVersion(models.Model):
    """The outcome of one training run. It never changes."""

    predictor = models.ForeignKey(
        Predictor, on_delete=models.CASCADE, related_name="versions", verbose_name="model"
    )
    number = models.PositiveIntegerField("version")
    preset = models.CharField(max_length=50)
    format_version = models.PositiveIntegerField()
    data_fingerprint = models.CharField(max_length=64)
    checksum = models.CharField(max_length=64)
    resources = models.JSONField()
    metrics = models.JSONField()
    # What pages need of the model without loading its file, such as clusters.
    findings = models.JSONField()
    held_back = models.TextField(blank=True)  # Why it did not go live by itself.
    created_at = models.DateTimeField("trained at", auto_now_add=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )

    objects = ModelVersionQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["predictor", "number"], name="one_version_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.predictor}, version {self.number}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("Model versions are immutable.")
        super().save(**options)

    @property
    def is_live(self) -> bool:
        return self.predictor.live_id == self.pk


class ModelFile(models.Model):
    """A version's arrays, apart from its row so that lists do not read them."""

    version = models.OneToOneField(
        ModelVersion, primary_key=True, on_delete=models.CASCADE, related_name="file"
    )
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"File of {self.version}"
