from typing import Any

from django import forms

from essays.models import Essay
from essays.writing.forms.fields import LearnerField
from essays.writing.reassigning import reassign
from lms.cohorts import Cohort
from lms.models.acts import Actor


class EditorForm(forms.Form):
    """All that the editor sends besides its text, which no fault here may lose."""

    base = forms.CharField(required=False)
    aside = forms.IntegerField(required=False)
    use = forms.IntegerField(required=False)
    discard = forms.IntegerField(required=False)


class ReassignForm(forms.Form):
    def __init__(self, data: Any, essay: Essay, by: Actor) -> None:
        super().__init__(data)
        self.essay, self.by = essay, by
        others = Cohort(essay.assignment.course).learners.exclude(pk=essay.learner_id)
        self.fields["learner"] = LearnerField(others, label="It was written by")

    def essay_in_the_way(self) -> Essay | None:
        if not self.is_valid():
            return None
        return self.essay.assignment.essays.filter(learner=self.cleaned_data["learner"]).first()

    def save(self) -> None:
        self.moved = reassign(self.essay, self.cleaned_data["learner"], self.by)
