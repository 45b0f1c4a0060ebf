from typing import Any

from django import forms

from essays.models import Assignment
from essays.models.writing import GroupDates
from essays.writing.forms.fields import LearnerField, MomentField
from essays.writing.scheduling import set_dates, set_extension
from lms.cohorts import Cohort

_DATES = {"opens_at": "Opens", "due_at": "Due"}


class DatesForm(forms.Form):
    accepts_late = forms.BooleanField(
        label="Accept late work", required=False, help_text="It is shown to you as late."
    )

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data, initial={"accepts_late": assignment.accepts_late})
        self.assignment = assignment
        stored = {row.group_id: row for row in assignment.group_dates.all()}
        self.groups = {f"_{group.pk}": group for group in assignment.course.groups.all()}
        sources = {suffix: stored.get(group.pk) for suffix, group in self.groups.items()}
        for suffix, source in {"": assignment, **sources}.items():
            for name, label in _DATES.items():
                self.fields[name + suffix] = MomentField(
                    label=label, initial=getattr(source, name, None)
                )

    def rows(self) -> list[tuple[object, list[forms.BoundField]]]:
        return [
            (who, [self[name + suffix] for name in _DATES])
            for suffix, who in {"": "Everyone", **self.groups}.items()
        ]

    def save(self) -> None:
        given, assignment = self.cleaned_data, self.assignment
        for name in (*_DATES, "accepts_late"):
            setattr(assignment, name, given[name])
        of_groups = [
            GroupDates(assignment=assignment, group=group, **{n: given[n + suffix] for n in _DATES})
            for suffix, group in self.groups.items()
        ]
        set_dates(assignment, of_groups)


class ExtensionForm(forms.Form):
    """With no date, it takes the extension away."""

    def __init__(self, data: Any, assignment: Assignment, cohort: Cohort, chosen: str) -> None:
        super().__init__(data, auto_id="extension_%s")
        self.assignment = assignment
        self.fields["learner"] = LearnerField(cohort.with_trials.learners, initial=chosen)
        self.fields["due_at"] = MomentField(
            label="Their due date", required=not (data and "withdraw" in data)
        )

    def save(self) -> None:
        set_extension(self.assignment, self.cleaned_data["learner"], self.cleaned_data["due_at"])
