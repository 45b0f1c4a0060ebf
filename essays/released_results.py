"""What a gradebook is told of an assignment: its released marks, and nothing else."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict

from essays.models import Assignment, Release, Scale
from lms.models import Course, Learner
from lms.results import Choice, ChoiceForm, Result, ResultSource

LABELS_OUT_OF = 100
_ESTIMATE = "This mark is a computer's estimate, which your teacher accepted."


class LabelNumbersForm(ChoiceForm):
    heading = "What each mark is worth"
    explanation = (
        f"A gradebook takes only numbers. Give each mark its points out of {LABELS_OUT_OF}. "
        "A change also corrects the grades that have been sent."
    )
    button = "Confirm these numbers"

    def __init__(self, data: QueryDict | None, scale: Scale, confirmed: Choice) -> None:
        super().__init__(data)
        self.labels = scale.labels
        for place, (label, suggested) in enumerate(scale.label_points(LABELS_OUT_OF).items()):
            self.fields[f"points-{place}"] = forms.FloatField(
                label=label,
                min_value=0,
                max_value=LABELS_OUT_OF,
                initial=f"{confirmed.get(label.casefold(), suggested):g}",
            )

    def clean(self) -> dict[str, Any]:
        if not self.errors and any(a > b for a, b in pairwise(self.cleaned_data.values())):
            raise ValidationError("A higher mark must not be worth less than a lower one.")
        return self.cleaned_data

    @property
    def choice(self) -> Choice:
        """By label, so that the numbers cannot pass to another scale's marks."""
        return dict(zip(map(str.casefold, self.labels), self.cleaned_data.values(), strict=True))


@dataclass
class ReleasedMarks(ResultSource):
    title: str
    choice: Choice
    assignment: Assignment
    scale: Scale

    @classmethod
    def find(cls, course: Course, activity_id: int, choice: Choice) -> Self | None:
        found = course.assignments.select_related("scale").filter(pk=activity_id).first()
        return cls(found.title, choice, found, found.scale) if found else None

    @property
    def maximum(self) -> float:
        return LABELS_OUT_OF if self.scale.labels else self.scale.maximum - self.scale.zero

    @property
    def summary(self) -> str:
        summary = f"Each mark that you release, out of {self.maximum:g}, with your comment."
        if shift := -self.scale.zero:
            summary += f" A gradebook takes no mark below zero, so {shift:g} is added to each."
        return summary

    @property
    def request(self) -> str:
        missing = [label for label in self.scale.labels if label.casefold() not in self.choice]
        if not missing:
            return ""
        if len(missing) == len(self.scale.labels):
            return "No mark goes to the gradebook until you confirm what each is worth."
        return f"{', '.join(missing)} cannot go to the gradebook until you confirm the numbers."

    def results(self, learners: QuerySet[Learner]) -> dict[int, Result]:
        releases = Release.objects.filter(
            essay__assignment=self.assignment, essay__learner__in=learners
        ).values_list("essay__learner", "value", "comment", "model_version", "essay__handed_in_at")
        results = {}
        for learner, value, comment, model_version, handed_in_at in releases:
            label = self.scale.label_for(value)
            score = self.choice.get(label.casefold()) if label else value - self.scale.zero
            if score is None:
                continue
            shown = self.scale.show_mark(value)
            parts = [
                f"Mark: {shown}" if label or self.scale.zero else "",  # The number differs from it.
                "" if model_version is None else _ESTIMATE,
                comment,
            ]
            told = "\n\n".join(filter(None, parts))
            results[learner] = Result(round(score, 9), self.maximum, told, handed_in_at, shown)
        return results

    def form(self, data: QueryDict | None) -> ChoiceForm | None:
        return LabelNumbersForm(data, self.scale, self.choice) if self.scale.labels else None


ESSAY = ReleasedMarks
