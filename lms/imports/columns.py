"""Which column of an uploaded table is which: by its heading, unless the teacher says otherwise."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from lms import names
from lms.imports.people import Person
from lms.models.imports import Upload
from lms.tables import Row, Table, open_table
from lms.tables.rows import read_id

MOST_ROWS = 5_000
MOST_COLUMNS = 1_000
_TOTAL = re.compile(r"((grand )?totals?|average):?", re.IGNORECASE)


class Column(NamedTuple):
    label: str
    headings: str  # Between bars, the surest first.


# As teachers type them, and as Moodle writes them in its most used languages.
PERSON = {
    "name": Column(
        "Full name",
        "full name|student|student name|learner name|learner|pupil|vollständiger name|"
        "nom complet|nombre completo|nome completo|volledige naam|naam",
    ),
    "first name": Column(
        "First name", "firstname|first|given name|forename|vorname|prénom|nombre|nome|voornaam"
    ),
    "last name": Column(
        "Last name",
        "lastname|last|surname|family name|nachname|nom de famille|nom|apellido(s)|apellidos|"
        "apellido|cognome|sobrenome|apelido|achternaam",
    ),
    "learner id": Column(
        "ID",
        "sis user id|student id|id number|student number|external id|id-nummer|matrikelnummer|"
        "numéro d'identification|número de id|id|user id|username",
    ),
    "email": Column(
        "Email",
        "email address|e-mail|e-mail address|mail|e-mail-adresse|adresse de courriel|courriel|"
        "dirección de correo|correo electrónico|correo|indirizzo email|endereço de e-mail|"
        "endereço de email|e-mailadres",
    ),
}


class Columns:
    def __init__(
        self, upload: Upload, data: bytes, wanted: Mapping[str, Column], most_rows: int = MOST_ROWS
    ) -> None:
        self._wanted, self._options = wanted, upload.options
        headings = {name: column.headings.split("|") for name, column in wanted.items()}
        self.table: Table = open_table(data, upload.name, headings, most_rows=most_rows)
        if len(self.table.header.cells) > MOST_COLUMNS:
            raise ValidationError(f"{upload.name} has more than {MOST_COLUMNS:,} columns.")
        self._totals = [
            line
            for line, cells in self.table.records[-3:]
            # “Average” beside an essay is its mark.
            if _TOTAL.fullmatch(next(filter(None, cells))) and all(c.count(" ") < 3 for c in cells)
        ]
        self.places = self.table.find(headings)
        for name in filter(self.is_chosen, wanted):
            self.places.pop(name, None)
            if choice := self._options[f"column-{name}"]:
                self.places[name] = int(choice)

    def __contains__(self, name: str) -> bool:
        return name in self.places

    def is_chosen(self, name: str) -> bool:
        return f"column-{name}" in self._options

    def heading(self, name: str) -> str:
        return self.table.header.cells[self.places[name]] if name in self else ""

    def rows(self) -> list[Row]:
        return [row for row in self.table.rows(self.places) if row.line not in self._totals]

    @property
    def notes(self) -> list[str]:
        sheet = self.table.sheet
        notes = [f"Only the sheet “{sheet}” is read."] if sheet else []
        if (line := self.table.header.line) > 1:
            notes.append(f"Line {line} is taken as the header. Anything above it is skipped.")
        return notes + [f"Line {line} sums up the others, and is skipped." for line in self._totals]

    def fields(self) -> dict[str, forms.Field]:
        choices = [("", "None")] + [
            (str(place), heading[:60] or f"Column {place + 1}")
            for place, heading in enumerate(self.table.header.cells)
        ]
        return {
            f"column-{name}": forms.ChoiceField(
                label=column.label,
                choices=choices,
                initial=str(self.places.get(name, "")),
                required=False,
            )
            for name, column in self._wanted.items()
        }


def person_in(row: Row, context: str = "") -> Person:
    first, last, whole = row["first name"], row["last name"], row["name"]
    if first and not last and not names.word_set(first) <= names.word_set(whole):
        last = whole  # Beside “First name”, “Name” is the surname.
    elif last and not first and not names.word_set(last) <= names.word_set(whole):
        first = whole
    name = f"{first} {last}" if first and last else names.in_spoken_order(whole) or first or last
    identifier, email = (
        "" if is_blank(cell) else cell for cell in (read_id(row["learner id"]), row["email"])
    )
    return Person(" ".join(name.split()), identifier, email, context=context)


def is_blank(cell: str) -> bool:
    return cell.casefold() in ("", "-", "–", "—", "n/a", "#n/a", "null")
