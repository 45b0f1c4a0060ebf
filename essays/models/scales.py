import math
from contextlib import suppress
from functools import cached_property
from typing import Any

from django.contrib.contenttypes.fields import GenericRelation
from django.core.exceptions import ValidationError
from django.db import models

from essays.apps import KIND
from essays.engine.labels import nearest_label
from essays.models.scale_edits import refuse_change_of_meaning
from lms.models import Course, Predictor
from lms.models.tracking import Tracked, TrackedQuerySet

MOST_LABELS = 50
MOST_CRITERIA = 12
LONGEST_NAME = 50
LONGEST_DESCRIPTION = 1_000


class Scale(Tracked):
    """A range of marks. All essays on it share one model, whatever their course.

    Marks on a scale of labels are stored as positions, from 0 for the lowest.
    """

    slug = models.SlugField(unique=True, help_text="Names the scale in commands and the API.")
    title = models.CharField(max_length=200)
    minimum = models.FloatField(blank=True)
    maximum = models.FloatField(blank=True)
    step = models.FloatField(default=1, blank=True)
    labels = models.JSONField(
        default=list,
        blank=True,
        help_text="For marks such as A1 to C2, lowest first. They replace the three numbers.",
    )
    criteria = models.JSONField(
        default=list,
        blank=True,
        help_text="Optional, such as Grammar and Vocabulary. Each is marked on this same scale.",
    )
    # What each criterion means, for learners, by its name.
    descriptions = models.JSONField(default=dict, blank=True)
    courses = models.ManyToManyField(
        Course, related_name="scales", help_text="The courses that may set assignments on it."
    )
    predictors = GenericRelation(Predictor)

    objects = TrackedQuerySet.as_manager()

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        _check_names("labels", self.labels, MOST_LABELS)
        _check_names("criteria", self.criteria, MOST_CRITERIA)
        if len(self.labels) == 1:
            raise ValidationError({"labels": "Give at least two labels, lowest first."})
        if self.labels:
            self.minimum, self.maximum, self.step = 0, len(self.labels) - 1, 1
        if missing := [n for n in ("minimum", "maximum", "step") if getattr(self, n) is None]:
            raise ValidationError(dict.fromkeys(missing, "Give this number, or give labels."))
        if not self.minimum < self.maximum:
            raise ValidationError({"maximum": "The maximum must be above the minimum."})
        if not 0 < self.step <= self.maximum - self.minimum or not self.allows(self.maximum):
            raise ValidationError(
                {"step": "Whole steps must lead from the minimum to the maximum."}
            )
        if stored := Scale.objects.filter(pk=self.pk).first():
            refuse_change_of_meaning(stored, self)

    @cached_property
    def predictor(self) -> Predictor:
        """Fetched once, since an import queues jobs on it for each essay. `live` may be stale."""
        return Predictor.objects.of(self, KIND)

    @property
    def span(self) -> str:
        return f"{self.show_mark(self.minimum)} to {self.show_mark(self.maximum)}"

    @property
    def zero(self) -> float:
        """The mark that a gradebook calls 0, since it takes nothing lower."""
        return min(self.minimum, 0)

    def label_points(self, maximum: float) -> dict[str, float]:
        """Numbers to suggest for a gradebook. The lowest label is still worth more than no work."""
        share = maximum / len(self.labels)
        return {label: round(place * share, 2) for place, label in enumerate(self.labels, 1)}

    @property
    def rule(self) -> str:
        if self.labels:
            return f"Marks on this scale are {', '.join(self.labels)}."
        return f"Marks on this scale run from {self.span}, in steps of {self.step:g}."

    @property
    def described_criteria(self) -> list[tuple[str, str]]:
        return [(name, self.descriptions.get(name, "")) for name in self.criteria]

    def allows(self, mark: float) -> bool:
        steps = (mark - self.minimum) / self.step
        in_range = self.minimum <= mark <= self.maximum and math.isfinite(steps)
        return in_range and abs(steps - round(steps)) < 1e-6

    def read_mark(self, given: object) -> float:
        """The mark exactly on its step, so that equal marks compare equal.

        On a scale of labels, text is a label and a number is a position.
        """
        positions = {label.casefold(): position for position, label in enumerate(self.labels)}
        mark = math.nan
        if isinstance(given, str) and self.labels:
            mark = positions.get(given.strip().casefold(), mark)
        elif isinstance(given, str | int | float) and not isinstance(given, bool):
            with suppress(ValueError, OverflowError):
                mark = float(given)
            if positions.get(f"{mark:g}", mark) != mark and math.isfinite(mark):
                raise ValidationError(f"{mark:g} could be a label or a position. Send it as text.")
        if not self.allows(mark):
            raise ValidationError(self.rule)
        exact = round(self.minimum + round((mark - self.minimum) / self.step) * self.step, 9)
        return float(min(max(exact, self.minimum), self.maximum))

    def label_for(self, value: float | None) -> str | None:
        """The nearest label. None on a numeric scale."""
        if value is None or not self.labels:
            return None
        return nearest_label(self.labels, value)

    def show_mark(self, value: float) -> str:
        on_step = value if self.allows(value) else round(value, self._decimals + 1)  # Or a mean.
        return self.label_for(value) or f"{on_step:.12g}"

    def show_score(self, value: float) -> str:
        return self.label_for(value) or f"{value:z.{self._decimals}f}"

    @property
    def _decimals(self) -> int:
        """Enough to tell one step from the next."""
        return max(1, math.ceil(-math.log10(self.step)))


def _check_names(field: str, names: Any, most: int) -> None:
    if len(names) > most:
        raise ValidationError({field: f"Give at most {most}."})
    if not all(0 < len(name) <= LONGEST_NAME and name.isprintable() for name in names):
        raise ValidationError({field: f"Each must be one line of 1 to {LONGEST_NAME} characters."})
    if len({name.casefold() for name in names}) < len(names):
        raise ValidationError({field: "Each must differ from the others, whatever its case."})
