"""The two files that take marks back: Moodle's grading worksheet and Canvas's gradebook."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from essays.exchange.importer import unless_anonymous
from lms.imports import canvas
from lms.imports.columns import PERSON, Column, Columns, person_in
from lms.imports.people import Key, Person
from lms.tables import Row, spreadsheet_text

WORKSHEET = {
    "identifier": Column("Identifier", "identificador|identifiant|identificativo|id"),
    "name": PERSON["name"],
    "email": PERSON["email"],
    "grade": Column("Grade", "bewertung|note|calificación|valutazione|nota|cijfer"),
    "maximum": Column(
        "Maximum grade",
        "maximum grade|bestwertung|note maximale|calificación máxima|voto massimo|nota máxima",
    ),
    "scale": Column("Scale", "skala|barème|escala|scala"),
    "changeable": Column(
        "Grade can be changed",
        "grade can be changed|bewertung kann geändert werden|la note peut être modifiée|"
        "la calificación puede ser cambiada|la calificación puede cambiarse|"
        "la valutazione può essere cambiata|nota pode ser alterada",
    ),
    "feedback": Column(
        "Feedback comments",
        "feedback comments|feedback als kommentar|feedback par commentaires|"
        "comentarios de retroalimentación|comentários de feedback",
    ),
}
_NO = ("no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "нет", "hayır")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)


class Slot(NamedTuple):
    """One learner's place in the file."""

    row: Row
    person: Person
    locked: str = ""  # Why its grade must stay as it is.


@dataclass
class Gradebook:
    lms: str
    slots: list[Slot]
    places: dict[str, int]  # Of “grade” and “feedback”.
    maximum: str = ""
    labels: tuple[str, ...] = ()  # If Moodle lists those that it takes.


def moodle_worksheet(columns: Columns, participant: Callable[[str], Key]) -> Gradebook:
    slots = []
    for row in columns.rows():
        person = person_in(row)
        number = re.fullmatch(r"\D+(\d{1,18})", row["identifier"])
        person = replace(
            person,
            name=unless_anonymous(person.name),
            number=participant(number[1]) if number else None,
        )
        locked = "Moodle says that this grade cannot be changed."
        slots.append(Slot(row, person, locked if row["changeable"].casefold() in _NO else ""))
    maximum, scale = (
        next((slot.row[name] for slot in slots if slot.row[name]), "")
        for name in ("maximum", "scale")
    )
    labels = tuple(filter(None, map(str.strip, re.split(r"[\n,]", scale))))
    return Gradebook("Moodle", slots, columns.places, maximum, labels)


def canvas_choice(columns: Columns, title: str) -> forms.ChoiceField:
    found = {
        str(place): heading
        for place, heading in enumerate(columns.table.header.cells)
        if _CANVAS_ASSIGNMENT.fullmatch(heading)
    }
    if not found:
        raise ValidationError(
            f"{columns.table.source} has no assignment's column. "
            "Create the assignment in Canvas, then export the gradebook again."
        )
    alike = [place for place, heading in found.items() if heading.startswith(f"{title} (")]
    return forms.ChoiceField(
        label="Column to fill in",
        choices=[("", "Choose…"), *found.items()],
        initial=alike[0] if len(alike) == 1 else "",
    )


def canvas_gradebook(columns: Columns, place: int) -> Gradebook:
    rows = columns.table.rows(canvas.columns_of(columns.table) | {"grade": place})
    reasons = {"EX": "They are excused in Canvas.", "N/A": "Canvas has not set them this work."}
    slots = [
        Slot(row, canvas.person_in(row), reasons.get(row["grade"].upper(), ""))
        for row in rows
        if canvas.is_learner(row)
    ]
    maximum = next((row["grade"] for row in rows if canvas.is_points_possible(row)), "")
    return Gradebook("Canvas", slots, {"grade": place}, maximum)


def as_feedback(comment: str) -> str:
    """Moodle shows it as HTML, and the teacher may open the file in a spreadsheet first."""
    markup = html.escape(comment, quote=False).replace("\n", "<br>")
    return markup if spreadsheet_text(markup) == markup else f"<p>{markup}</p>"
