"""People as files name them."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from lms import names

# The kinds of alias. A choice is the teacher's word on one way of naming someone.
ID, EMAIL, NAME, CHOICE, CANVAS = "id", "email", "name", "choice", "canvas"
TEXT = "text"  # A digest of an essay, which is all that is known of an unnamed writer.

Key = tuple[str, str]  # A kind of alias, and its value.


def moodle_kind(assignment_id: int) -> str:
    """Moodle numbers its participants afresh for each assignment."""
    return f"moodle {assignment_id}"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Person:
    name: str = ""
    id: str = ""
    email: str = ""
    number: Key | None = None  # What an LMS calls them.
    # Not proof of who they are, but if a namesake has one of these as their ID, it is that one.
    hints: tuple[str, ...] = ()
    # What else tells this row from a namesake's, so that a choice is remembered for it alone.
    context: str = ""

    def __str__(self) -> str:
        return self.name or self.email or self.id or "No name"

    @cached_property
    def keys(self) -> list[Key]:
        keys = [(ID, self.id.casefold()), self.number, (EMAIL, self.email.casefold())]
        return [key for key in keys if key and key[1]]

    @cached_property
    def choice(self) -> Key:
        return CHOICE, digest(sorted(names.spellings(self.name)), self.keys, self.context)

    @cached_property
    def spelling(self) -> str:
        """The same for namesakes, unless Canvas has run a name together."""
        return min(names.spellings(self.name), default="")

    def check(self) -> None:
        for what, text in {"name": self.name, "ID": self.id, "email": self.email}.items():
            if len(text.casefold()) > 200:  # As an alias keeps it.
                raise ValidationError(f"The {what} is longer than 200 characters.")
            if re.search(r"[\x00-\x1f]", text):
                raise ValidationError(f"The {what} holds a line break or a control character.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", self.id):
            raise ValidationError(
                f"A spreadsheet has rounded the ID to {self.id}. Format the column as text."
            )
        try:
            if self.email:
                validate_email(self.email)
        except ValidationError:
            raise ValidationError(f"“{self.email}” is not an email address.") from None
