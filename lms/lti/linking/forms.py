from typing import Any

from django import forms

from lms import activities
from lms.activities import Activity
from lms.models import Course

MOST_AT_ONCE = 100


class ActivitiesForm(forms.Form):
    """One or several of a course's activities."""

    chosen = forms.MultipleChoiceField(
        error_messages={
            "required": "Choose an activity.",
            "invalid_choice": "That activity is no longer in this course. Choose again.",
        }
    )

    def __init__(self, *args: Any, course: Course, multiple: bool = False, **options: Any) -> None:
        super().__init__(*args, **options)
        self.multiple = multiple
        self.sections = [(kind, kind.in_course(course)) for kind in activities.kinds()]
        self._offered = {each.value: each for _, listed in self.sections for each in listed}
        field: Any = self.fields["chosen"]
        field.choices = [(value, each.title) for value, each in self._offered.items()]

    def clean_chosen(self) -> list[Activity]:
        values = dict.fromkeys(self.cleaned_data["chosen"])
        if len(values) > (most := MOST_AT_ONCE if self.multiple else 1):
            raise forms.ValidationError(f"Choose at most {most}.")
        return [self._offered[value] for value in values]
