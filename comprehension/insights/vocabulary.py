"""One learner's words, by lemma, from their first tries and from the words that they asked for."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from comprehension.models.insights import WordTally
from comprehension.reading.clicks import asked_for
from language.lemmas import lemmas
from language.lexicon import bare, is_function_word, words_in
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
    met_at: datetime
    stage: Stage

    @property
    def is_worth_revising(self) -> bool:
        is_small = all(map(is_function_word, words_in(" ".join(self.meanings))))
        return self.stage in (FADING, SHAKY) and not is_small


class _Form(NamedTuple):
    foreign: str
    reference: str
    tried_at: datetime
    was_right: bool = False
    tries: int = 0
    right: int = 0


def vocabulary_of(learner: Learner) -> list[Entry]:
    """The words that they have tried most often come first."""
    forms, now = _forms_met_by(learner), timezone.now()
    meanings = {word: form.reference for word, form in forms.items()}
    entries = [
        _entry([forms[word] for word in lemma], now)
        for lemma in lemmas(meanings, learner.course.language)
    ]
    return sorted(entries, key=lambda entry: (-entry.tries, entry.forms[0].casefold()))


def counted(entries: list[Entry]) -> list[tuple[Stage, int]]:
    counts = Counter(entry.stage for entry in entries)
    return [(stage, counts[stage]) for stage in STAGES]


def _forms_met_by(learner: Learner) -> dict[str, _Form]:
    tallies = WordTally.objects.filter(learner=learner).values_list("word", *_Form._fields)
    forms = {word: _Form(*values) for word, *values in tallies}
    for foreign, reference, time in asked_for(learner):
        form = forms.setdefault(bare(foreign), _Form(foreign, reference, time))
        if time > form.tried_at:
            forms[bare(foreign)] = form._replace(tried_at=time, was_right=False)
    return forms


def _entry(forms: list[_Form], now: datetime) -> Entry:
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
