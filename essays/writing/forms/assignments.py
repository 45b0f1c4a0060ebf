from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Assignment, Scale
from essays.models.assignments import MOST_WORDS
from essays.writing.assignments import set_assignment
from essays.writing.forms.fields import MomentField
from essays.writing.forms.scales import ScaleFields
from essays.writing.scales import add_scale
from essays.writing.slugs import free_slug
from lms.languages import LANGUAGE_NAMES
from lms.locks import lock_course

_READY_SCALES: dict[str, tuple[str, dict[str, Any]]] = {
    "new-20": ("Out of 20", {"minimum": 0, "maximum": 20}),
    "new-100": ("Out of 100", {"minimum": 0, "maximum": 100}),
    "new-cefr": ("CEFR levels, A1 to C2", {"labels": ["A1", "A2", "B1", "B2", "C1", "C2"]}),
    "new-numbers": ("My own numbers", {}),
    "new-labels": ("My own labels", {}),
}
_COPIED = (
    *("title", "prompt", "language", "min_words", "max_words"),
    *("opens_at", "due_at", "accepts_late", "is_written_here"),
)


def _from_model(name: str, **options: Any) -> Any:
    return Assignment._meta.get_field(name).formfield(**options)  # type: ignore[union-attr]


class AssignmentForm(ScaleFields):
    title = _from_model("title")
    prompt = _from_model(
        "prompt",
        widget=forms.Textarea({"rows": 5}),
        help_text="The task, as learners will see it while they write.",
    )
    language = forms.ChoiceField(help_text="Only English essays get a suggested mark.")
    min_words = _from_model("min_words", min_value=1, max_value=MOST_WORDS)
    max_words = _from_model("max_words", min_value=1, max_value=MOST_WORDS)
    opens_at = MomentField(label="Opens")
    due_at = MomentField(label="Due")
    accepts_late = _from_model("accepts_late")
    is_written_here = _from_model("is_written_here")
    scale = forms.ChoiceField(help_text="Essays on the same scale teach the same model.")

    def __init__(self, data: Any, assignment: Assignment) -> None:
        self.assignment, course = assignment, assignment.course
        self.scales = {str(scale.pk): scale for scale in course.scales.all()}
        initial = {name: getattr(assignment, name) for name in _COPIED}
        latest = assignment if assignment.pk else course.assignments.last()
        super().__init__(data, initial=initial | {"scale": latest.scale_id if latest else ""})

        languages = {code: code for code in (assignment.language, course.language)} | LANGUAGE_NAMES
        self._offer("language", sorted(languages.items(), key=lambda pair: pair[1]))
        known = [(pk, scale.title) for pk, scale in self.scales.items()]
        ready = [(key, title) for key, (title, _) in _READY_SCALES.items()]
        groups = [("This course's scales", known), ("A new scale", ready)]
        self._offer("scale", [group for group in groups if group[1]])
        if assignment.pk and assignment.essays.marked().exists():
            self.fields["scale"].disabled = True
            self.fields["scale"].help_text = "Essays have been marked, so the scale must stay."

    @transaction.atomic
    def save(self) -> Assignment:
        assignment, course = self.assignment, self.assignment.course
        lock_course(course)  # Against a double click.
        title = self.cleaned_data["title"]
        if title != assignment.title and course.assignments.filter(title=title).exists():
            raise ValidationError({"title": "The course already has an essay with this title."})
        for name in _COPIED:
            setattr(assignment, name, self.cleaned_data[name])
        assignment.slug = assignment.slug or free_slug(title, course.assignments.all())
        assignment.scale = self._chosen_scale()
        return set_assignment(assignment)

    def _chosen_scale(self) -> Scale:
        if (choice := self.cleaned_data["scale"]) in self.scales:
            return self.scales[choice]
        marks = _READY_SCALES[choice][1] or self.own_marks(choice == "new-labels")
        return add_scale(self.assignment.course, self.describe(Scale(), marks))

    def _offer(self, name: str, choices: Any) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]
