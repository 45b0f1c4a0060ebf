from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from essays.models import Scale
from essays.models.scales import LONGEST_DESCRIPTION
from essays.writing.scales import save_scale

_BOUND = 1_000_000


def _number(label: str, **options: Any) -> forms.FloatField:
    limits: dict[str, Any] = {"min_value": -_BOUND, "max_value": _BOUND}
    return forms.FloatField(label=label, required=False, **limits | options)


class ScaleFields(forms.Form):
    """What a teacher says of a scale, when making one and when editing it."""

    scale_title = forms.CharField(label="Name of the scale", max_length=200, required=False)
    minimum = _number("Lowest mark", initial=0)
    maximum = _number("Highest mark", initial=10)
    step = _number("In steps of", initial=1, min_value=0.001)
    labels = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "Fail\nPass\nMerit"}),
        help_text="One to a line, lowest first.",
    )
    criteria = forms.CharField(
        required=False,
        widget=forms.Textarea(
            {"rows": 4, "placeholder": "Content: You answer every part of the question."}
        ),
        help_text="One to a line, each marked on this same scale. After a colon, tell learners "
        "what you look for.",
    )

    def clean_labels(self) -> list[str]:
        return _lines(self.cleaned_data["labels"])

    def describe(self, scale: Scale, marks: dict[str, Any]) -> Scale:
        """Fill in the scale, whose numbers or labels are in `marks`."""
        if marks.get("labels") == []:
            raise ValidationError({"labels": "Give at least two labels, lowest first."})
        criteria = [_criterion(line, scale) for line in _lines(self.cleaned_data["criteria"])]
        scale.criteria = [name for name, _ in criteria]
        scale.descriptions = {name: about for name, about in criteria if about}
        for name, value in marks.items():
            setattr(scale, name, value)
        scale.clean()
        scale.title = self.cleaned_data["scale_title"] or _usual_title(scale)
        return scale

    def own_marks(self, is_labelled: bool) -> dict[str, Any]:
        names = ["labels"] if is_labelled else ["minimum", "maximum", "step"]
        return {name: self.cleaned_data[name] for name in names}


class ScaleForm(ScaleFields):
    def __init__(self, data: Any, scale: Scale) -> None:
        initial = {name: f"{getattr(scale, name):.12g}" for name in ("minimum", "maximum", "step")}
        lines = (f"{name}: {about}" if about else name for name, about in scale.described_criteria)
        # A name that was made from the scale is left blank, so that it follows the edit.
        title = "" if scale.title == _usual_title(scale) else scale.title
        initial |= {"scale_title": title, "labels": "\n".join(scale.labels)}
        super().__init__(data, initial=initial | {"criteria": "\n".join(lines)})
        self.scale = scale

    def save(self) -> None:
        save_scale(self.describe(self.scale, self.own_marks(bool(self.scale.labels))))


def _usual_title(scale: Scale) -> str:
    marks = scale.span if scale.labels or scale.minimum else f"Out of {scale.maximum:.12g}"
    return f"{marks} ({', '.join(scale.criteria)})"[:200] if scale.criteria else marks


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _criterion(line: str, scale: Scale) -> tuple[str, str]:
    # A name from the admin or the API may itself hold a colon.
    known = (name for name in scale.criteria if f"{line}:".startswith(f"{name}:"))
    name = max(known, key=len, default=line.partition(":")[0])
    about = line[len(name) + 1 :].strip()
    if len(about) > LONGEST_DESCRIPTION:
        raise ValidationError(
            {"criteria": f"Describe each in at most {LONGEST_DESCRIPTION:,} characters."}
        )
    return name.strip(), about
