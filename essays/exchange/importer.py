"""What the importers of an assignment's files share."""

import hashlib
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple, TypeVar

from essays.models import Assignment
from essays.models.writing import EssayVersion
from lms.imports.matching import Grounds, Match
from lms.imports.people import Key, moodle_kind
from lms.imports.plans import Importer
from lms.models.imports import Upload

T = TypeVar("T")
_EXCERPT = 160
# What Moodle calls a learner while marking is anonymous, in its most used languages.
_ANONYMOUS = re.compile(
    r"(participante?|partecipante|teilnehmer.{0,3}|deelnemer)[ _]*\d*", re.IGNORECASE
)


class Held(NamedTuple):
    """The essay that a learner has already, and its earlier versions, by their gists."""

    gist: str
    earlier: set[str]
    version: int
    is_marked: bool


class AssignmentImporter(Importer[T]):
    def __init__(self, upload: Upload) -> None:
        super().__init__(upload)
        self.assignment = Assignment.objects.select_related("scale", "course").get(
            pk=upload.subject
        )

    def participant(self, number: str) -> Key:
        return moodle_kind(self.assignment.pk), number

    @cached_property
    def held(self) -> dict[int, Held]:
        essays = self.assignment.essays
        marked = set(essays.marked().values_list("learner", flat=True))
        earlier = defaultdict(set)
        versions = EssayVersion.objects.filter(essay__in=essays.filter(version__gt=1))
        for learner, text in versions.values_list("essay__learner", "text"):
            earlier[learner].add(gist(text))
        return {
            learner: Held(gist(text), earlier[learner], version, learner in marked)
            for learner, text, version in essays.values_list("learner", "text", "version")
        }

    @cached_property
    def writers_of(self) -> dict[str, list[int]]:
        writers = defaultdict(list)
        for learner, essay in self.held.items():
            writers[essay.gist].append(learner)
        return dict(writers)

    def question_if_anothers(self, found: Match, essay: str) -> None:
        """An essay that the teacher has reassigned must not come back to the first learner."""
        writers = self.writers_of.get(essay, [])
        own = self.held.get(found.learner.pk) if found.learner else None
        is_theirs = own and essay in (own.gist, *own.earlier)
        if writers and not is_theirs and not found.doubt and found.grounds != Grounds.CHOSEN:
            others = [each for pk in writers if (each := self.directory.learners.get(pk))]
            found.question("Another learner already has this text as their essay.", others)


def unless_anonymous(name: str) -> str:
    return "" if _ANONYMOUS.fullmatch(name) else name


def gist(text: str) -> str:
    """A digest. Texts that differ only in their spacing are the same essay."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()


def excerpt_of(text: str) -> str:
    start = " ".join(text[: 2 * _EXCERPT].split())
    return start if len(start) <= _EXCERPT else start[:_EXCERPT].rsplit(" ", 1)[0] + " …"
