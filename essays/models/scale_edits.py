"""Refuses an edit of a scale that would change what its marks or stored models mean."""

from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError

if TYPE_CHECKING:
    from essays.models.scales import Scale


def refuse_change_of_meaning(old: "Scale", new: "Scale") -> None:
    marks = list(
        old.assignments.filter(essays__mark__isnull=False).values_list(
            "essays__mark__value", "essays__mark__is_mean", "essays__mark__criteria"
        )
    )
    released = list(
        old.assignments.filter(essays__release__isnull=False).values_list(
            "essays__release__value", "essays__release__criteria"
        )
    )
    trained = old.predictors.filter(versions__isnull=False)
    models = list(trained.values_list("versions__metrics", flat=True))
    if not marks and not released and not models:
        return
    reason = "Marks have been given" if marks or released else "A model was trained"
    reason += " on this scale"

    old_labels, new_labels = ([label.casefold() for label in s.labels] for s in (old, new))
    # A label added at the top moves no mark.
    kept = new_labels[: len(old_labels)] if old_labels else new_labels
    if kept != old_labels:
        raise ValidationError({"labels": f"{reason}, so its labels must stay. Make a new scale."})

    for overall, is_mean, criteria in marks:
        for value in [*criteria.values(), *([] if is_mean else [overall])]:
            if not new.allows(value):
                raise ValidationError(f"The mark {value:g} has been given, and would not fit.")
    for value, _ in released:  # A release outlives the mark that it copied.
        if not new.minimum <= value <= new.maximum:
            raise ValidationError(f"The mark {value:g} has been released, and would not fit.")
    # Any stored model may go live again, and its scores must lie on the scale.
    if models and (new.minimum > old.minimum or new.maximum < old.maximum):
        raise ValidationError(
            f"A model was trained on this scale, so it must still cover {old.span}. "
            "Make a new scale."
        )

    in_use = {name for _, _, criteria in marks for name in criteria}
    in_use |= {name for _, criteria in released for name in criteria}
    in_use |= {part["name"] for m in models for part in m.get("criteria", []) if part["essays"]}
    if lost := sorted(in_use - set(new.criteria)):
        raise ValidationError(
            {"criteria": f"Essays have been marked on “{lost[0]}”, so it must stay as it is."}
        )
