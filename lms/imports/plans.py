"""What an import would do, item by item. The preview shows it, and applying carries it out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.http import FileResponse

from lms.imports import matching
from lms.imports.directory import Directory, Known
from lms.imports.matching import Match
from lms.imports.people import Person, digest
from lms.models.imports import Upload
from lms.tables import Row

LEAVE_OUT = "out"
T = TypeVar("T")


class State(StrEnum):
    """In the order that the preview lists them."""

    PROBLEM = auto()
    QUESTION = auto()
    CHANGE = auto()
    ADD = auto()
    SAME = auto()
    LEFT_OUT = auto()


@dataclass
class Item(Generic[T]):
    """A row of a table, or a learner's files in a zip."""

    key: str
    place: str
    content: T
    person: Person | None = None
    state: State = State.SAME
    detail: str = ""
    excerpt: str = ""
    aside: str = ""  # What else the file says that helps the teacher to tell who it is.
    match: Match | None = None
    # If the file offers several things for this item: what each is called, by answer.
    alternatives: dict[str, str] = field(default_factory=dict)
    # What else the outcome rests on. If that changes, the preview is shown again.
    basis: object = None

    @property
    def learner(self) -> Known | None:
        return self.match.learner if self.match else None

    @property
    def blocks(self) -> bool:
        return self.state in (State.PROBLEM, State.QUESTION)

    @property
    def is_open(self) -> bool:
        """Nothing has ruled it out so far."""
        return not self.blocks and self.state != State.LEFT_OUT

    def becomes(self, state: State, detail: str = "") -> None:
        self.state, self.detail = state, detail

    @contextmanager
    def checked(self) -> Iterator[None]:
        """A refusal makes it a problem."""
        try:
            yield
        except ValidationError as refusal:
            self.becomes(State.PROBLEM, " ".join(refusal.messages))


Matched = list[tuple[Item[T], Match]]


def item_of(row: Row, content: T, person: Person) -> Item[T]:
    item = Item(str(row.line), f"Line {row.line}", content, person)
    with item.checked():
        if row.fault:
            raise ValidationError(row.fault)
        person.check()
    return item


@dataclass
class Plan(Generic[T]):
    items: list[Item[T]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What the teacher may say of the whole file. Their values are kept in `Upload.options`.
    columns: dict[str, forms.Field] = field(default_factory=dict)
    options: dict[str, forms.Field] = field(default_factory=dict)
    waits_for: str = ""  # What they must say first.

    @property
    def is_ready(self) -> bool:
        return not self.waits_for and not any(item.blocks for item in self.items)

    @property
    def fingerprint(self) -> str:
        outcomes = [
            (item.key, item.state, item.detail, item.learner and item.learner.pk, item.basis)
            for item in self.items
        ]
        return digest(outcomes, [item.person for item in self.items], self.notes)


class Importer(ABC, Generic[T]):
    """One kind of file. An instance plans once, against the course as it is at that moment."""

    kind: ClassVar[str]
    is_download: ClassVar[bool] = False
    promise: ClassVar[str] = "Nothing changes until you import it."
    most_bytes: ClassVar[int] = 20 * 2**20
    # What the teacher is offered for a person who is not in the course. Empty if nothing is.
    newcomer: ClassVar[str] = "A new learner"
    labels: ClassVar[dict[State, str]] = {
        State.PROBLEM: "Problem",
        State.QUESTION: "Question",
        State.CHANGE: "Change",
        State.ADD: "Add",
        State.SAME: "No change",
        State.LEFT_OUT: "Left out",
    }

    def __init__(self, upload: Upload) -> None:
        self.upload = upload

    @abstractmethod
    def start(self) -> None:
        """Refuse a file that is of no use at all, and begin any slow reading."""

    @abstractmethod
    def plan(self) -> Plan[T]:
        """Changes nothing."""

    @abstractmethod
    def apply(self, plan: Plan[T]) -> str | FileResponse:
        """Returns what was done, in words, or a file to download."""

    @cached_property
    def data(self) -> bytes:
        return bytes(self.upload.content.data)

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.upload.course)

    def identify(self, items: Sequence[Item[T]], may_share: bool = False) -> None:
        """Leave out what the teacher said to, and find the learner for each of the rest."""
        for item in items:
            answer = self.upload.answers.get(f"who-{item.key}", "")
            if answer == LEAVE_OUT:
                item.state = State.LEFT_OUT
            elif item.is_open and item.person:
                item.match = matching.match(self.directory, item.person, item.place, answer)
        matched = [(item, item.match) for item in items if item.match]
        matches = [found for _, found in matched]
        matching.question_clashes(matches, may_share)
        matching.question_namesakes(matches, (item.person for item in items if item.person))
        self.reconsider(matched)
        for item, found in matched:
            if found.doubt:
                item.becomes(State.QUESTION, found.doubt)

    @abstractmethod
    def reconsider(self, matched: Matched[T]) -> None:
        """Each kind of file has further reasons to doubt a match."""

    def settle(self, plan: Plan[T], is_active: bool = True) -> list[tuple[Item[T], Known]]:
        """Each item with its learner, who is enrolled if new and remembered either way."""
        found = [(item, item.match) for item in plan.items if item.match and item.is_open]
        if not self.newcomer:
            found = [(item, each) for item, each in found if each.learner]
        strangers = [each.person for _, each in found if not each.learner]
        enrolled = iter(self.directory.enrol(strangers, is_active))
        settled = [(each, each.learner or next(enrolled)) for _, each in found]
        matching.remember(self.directory, settled)
        return [(item, learner) for (item, _), (_, learner) in zip(found, settled, strict=True)]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(plan: Plan[T], noun: str) -> str:
    states = [item.state for item in plan.items]
    added, changed = states.count(State.ADD), states.count(State.CHANGE)
    if not added and not changed:
        return "Nothing needed changing."
    return f"Added {counted(added, noun)}" + (f" and changed {changed:,}." if changed else ".")
