"""Canvas's gradebook, which serves as a roster and takes marks back."""

import re

from lms import names
from lms.imports.people import CANVAS, Person
from lms.tables import Row, Table
from lms.tables.rows import read_id

_COLUMNS = {
    "name": ["student"],
    "first name": ["firstname"],
    "last name": ["lastname"],
    "id": [],
    "sis user id": [],
    "sis login id": [],
    "section": [],
}


def columns_of(table: Table) -> dict[str, int]:
    """Empty unless the table is a Canvas gradebook."""
    headings = {heading.casefold() for heading in table.header.cells}
    return table.find(_COLUMNS) if {"id", "sis login id"} <= headings else {}


def is_learner(row: Row) -> bool:
    """Not “Points Possible”, the row above it, or the student that Student View makes."""
    person = person_in(row)
    is_test = sorted(names.words_of(person.name)) == ["student", "test"] and not person.id
    is_heading = is_points_possible(row) or not (row["id"] or person.name)
    return not (is_test or is_heading or re.fullmatch(r"[0-9a-f]{40}", row["sis login id"]))


def is_points_possible(row: Row) -> bool:
    return names.words_of(row["name"] or row["last name"]) == ("points", "possible")


def person_in(row: Row) -> Person:
    name = names.in_spoken_order(row["name"] or f"{row['last name']}, {row['first name']}")
    login = row["sis login id"]
    email = login if re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", login, re.ASCII) else ""
    number = read_id(row["id"])[:50]
    key = (CANVAS, number) if number else None
    return Person(name, read_id(row["sis user id"]), email, key, hints=(number, login))


def sections_in(row: Row) -> list[str]:
    """Canvas lists several as “A and B” or “A, B, and C”, which one section may be called too."""
    return (
        re.split(r",? and |, ", row["section"]) if " and " in row["section"] else [row["section"]]
    )
