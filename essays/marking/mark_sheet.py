"""A cohort's marks as a table. A score that the teacher has not accepted is no mark."""

from essays.marking.outcomes import Outcome, outcomes
from essays.marking.stages import Stage, essays_of
from essays.models import Assignment, Scale
from lms.cohorts import Cohort
from lms.spreadsheets import Table

_RELEASED = {Stage.RELEASED: "Yes", Stage.CHANGED: "Changed since"}


def mark_sheet(cohort: Cohort, assignment: Assignment) -> Table:
    scale = assignment.scale
    header = ["Learner ID", "Name", "Email", "Essay", "Mark", "Whose mark", "Released"]
    header += ["Released mark", *scale.criteria, "Comment"]
    found = {each.row["learner"]: each for each in outcomes(essays_of(cohort, assignment), scale)}
    rows = [
        [*who, *(_cells(found[pk]) if pk in found else ["Not handed in"])]
        for pk, *who in cohort.learners.values_list("pk", "external_id", "name", "email")
    ]
    return [header, *(row + [None] * (len(header) - len(row)) for row in rows)]


def _cells(outcome: Outcome) -> list[str | float | None]:
    scale, given, released = outcome.scale, outcome.given, outcome.released
    whose = given and ("Teacher" if given.model_version is None else "Model, accepted")
    return [
        "Late" if outcome.row["is_late"] else "Handed in",
        _cell(scale, given.value if given else None),
        whose or None,
        _RELEASED.get(outcome.row["stage"], "No"),
        _cell(scale, released.value if released else None),
        *(_cell(scale, given.criteria.get(name) if given else None) for name in scale.criteria),
        outcome.row["remarks"],
    ]


def _cell(scale: Scale, mark: float | None) -> str | float | None:
    if mark is None:
        return None
    return scale.show_mark(mark) if scale.labels else float(scale.show_mark(mark))
