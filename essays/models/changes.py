"""Moves the `updated_at` of rows that show a field of another, such as a learner's ID."""

from typing import Any, NamedTuple

from django.db.models import Model
from django.db.models.signals import m2m_changed, post_save, pre_delete, pre_save
from django.dispatch import receiver

from essays.models.assignments import Assignment
from essays.models.essays import Essay
from essays.models.releases import GradebookEntry
from essays.models.scales import Scale
from essays.models.writing import Extension
from lms.models import Learner, ModelVersion


class _Shown(NamedTuple):
    by: Any  # A `Tracked` model.
    path: str
    fields: tuple[str, ...]


_MEANING = ("labels", "criteria", "minimum", "maximum", "step")
# Each lists its tables in the order in which they are locked.
_SHOWN: dict[type[Model], list[_Shown]] = {
    Scale: [
        _Shown(Assignment, "scale", ("slug",)),
        _Shown(Essay, "assignment__scale", _MEANING),
        _Shown(GradebookEntry, "assignment__scale", ("labels",)),
    ],
    Assignment: [
        _Shown(Essay, "assignment", ("slug", "language", "scale_id")),
        _Shown(GradebookEntry, "assignment", ("slug",)),
    ],
    Learner: [
        _Shown(Extension, "learner", ("external_id",)),
        _Shown(Essay, "learner", ("external_id",)),
        _Shown(GradebookEntry, "learner", ("external_id",)),
    ],
}


def _note_what_was(sender: Any, instance: Any, **signal: Any) -> None:
    fields = {name for shown in _SHOWN[sender] for name in shown.fields}
    stored = sender.objects.filter(pk=instance.pk).order_by("pk").values(*fields)
    instance._was_shown_as = stored.first() if instance.pk else None


def _touch_what_shows_it(sender: Any, instance: Any, **signal: Any) -> None:
    was = instance._was_shown_as
    for shown in _SHOWN[sender]:
        if was and any(was[name] != getattr(instance, name) for name in shown.fields):
            shown.by.objects.filter(**{shown.path: instance}).touch()


for _model in _SHOWN:
    pre_save.connect(_note_what_was, _model)
    post_save.connect(_touch_what_shows_it, _model)


@receiver(pre_delete, sender=ModelVersion)
def _touch_what_it_scored(instance: ModelVersion, **signal: Any) -> None:
    """Its scores go with it, and a cascade calls no manager."""
    Essay.objects.filter(score__version=instance).touch()


@receiver(m2m_changed, sender=Scale.courses.through)
def _touch_when_shared(instance: Model, action: str, pk_set: set[int], **signal: Any) -> None:
    """To the course that gains it, the scale is new."""
    if action == "post_add" and pk_set:
        ids = {instance.pk} if isinstance(instance, Scale) else pk_set
        Scale.objects.filter(pk__in=ids).touch()
