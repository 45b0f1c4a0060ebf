"""One learner's words, by lemma, from their first tries at them."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from comprehension.models.insights import WordTally
from language.lemmas import lemmas
from lms.models import Learner

# A word that was right once fades after this long. Each further right answer doubles it.
_FIRST_INTERVAL = timedelta(days=7)
_MOST_DOUBLINGS = 5


class Stage(NamedTuple):
    key: str
    title: str
    meaning: str


KNOWN, FADING, SHAKY, LEARNING = STAGES = (
    Stage("known", "Known", "Right the last time, not long ago"),
    Stage("fading", "Fading", "Right the last time, but not met for a while"),
    Stage("shaky", "Shaky", "Right before, but missed the last time"),
    Stage("learning", "Learning", "Met, and not yet right first time"),
)


@dataclass(frozen=True)
class Entry:
    forms: list[str]
    meanings: list[str]
    tries: int
    right: int
    tried_at: datetime
    stage: Stage


def vocabulary_of(learner: Learner) -> list[Entry]:
    """The words that they have met most often come first."""
    tallies = {tally.word: tally for tally in WordTally.objects.filter(learner=learner)}
    meanings = {word: tally.reference for word, tally in tallies.items()}
    now = timezone.now()
    entries = [
        _entry([tallies[form] for form in forms], now)
        for forms in lemmas(meanings, learner.course.language)
    ]
    return sorted(entries, key=lambda entry: (-entry.tries, entry.forms[0].casefold()))


def counted(entries: list[Entry]) -> list[tuple[Stage, int]]:
    counts = Counter(entry.stage for entry in entries)
    return [(stage, counts[stage]) for stage in STAGES]


def _entry(forms: list[WordTally], now: datetime) -> Entry:
    latest = max(forms, key=lambda form: (form.tried_at, form.was_right))
    right = sum(form.right for form in forms)
    if latest.was_right:
        interval = _FIRST_INTERVAL * 2 ** min(right - 1, _MOST_DOUBLINGS)
        stage = KNOWN if now - latest.tried_at <= interval else FADING
    else:
        stage = SHAKY if right else LEARNING
    meanings = {form.reference.casefold(): form.reference for form in forms}
    tries = sum(form.tries for form in forms)
    written = [form.foreign for form in forms]
    return Entry(written, list(meanings.values()), tries, right, latest.tried_at, stage)
