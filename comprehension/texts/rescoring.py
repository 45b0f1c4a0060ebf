"""Marks past guesses again after an edit. What a submission showed and revealed stays as it is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Model, QuerySet

from comprehension import play
from comprehension.engine.bitext import Bitext
from comprehension.engine.feedback import Feedback
from comprehension.engine.game import mark_guesses
from comprehension.engine.rubric import Earnings
from comprehension.insights.tallies import recount
from comprehension.models import Guess, Hit, Sentence, Submission
from lms import jobs
from lms.models import Job
from lms.results import results_changed

_STAGE = "Marking past guesses again"
# Learners wait while a batch is written, so it is short.
_HITS_AT_ONCE = 200
_LEARNERS_AT_ONCE = 50


class _Mark(NamedTuple):
    reference: str
    normal: str
    feedback: str
    points: float


class _Stored(NamedTuple):
    hit: int
    submission: int
    pk: int
    token: int
    typed: str
    mark: _Mark


def rescore(job: Job, report: jobs.Report) -> Callable[[], None]:
    """Each batch is saved by itself, and doing one twice changes nothing."""
    sentences = list(Sentence.objects.filter(text__course=job.model.object_id).unmarked())
    learners: set[int] = set()
    for done, sentence in enumerate(sentences):
        hits = list(sentence.hits.order_by("pk").values_list("pk", "learner"))
        learners.update(learner for _, learner in hits)
        for start in range(0, len(hits), _HITS_AT_ONCE):
            report(_STAGE, 0.5 * (done + start / len(hits)) / len(sentences))
            _rescore_hits(sentence, [pk for pk, _ in hits[start : start + _HITS_AT_ONCE]])
    # All of them, since an attempt that broke off may have changed marks and not yet recounted.
    ordered = sorted(learners)
    for start in range(0, len(ordered), _LEARNERS_AT_ONCE):
        report(_STAGE, 0.5 + 0.5 * start / len(ordered))
        recount(ordered[start : start + _LEARNERS_AT_ONCE])

    def store() -> None:
        # One that was edited meanwhile stays unmarked, and that edit has queued another job.
        for sentence in sentences:
            unchanged = Sentence.objects.filter(pk=sentence.pk, edition=sentence.edition)
            unchanged.update(marked_edition=sentence.edition)

    return store


def _rescore_hits(sentence: Sentence, hits: Sequence[int]) -> None:
    guesses = Guess.objects.filter(submission__hit__in=hits)
    marked = _marked_again(sentence.bitext, guesses)
    with transaction.atomic():
        if not play.hold(sentence):
            return
        if guesses.count() != len(marked):  # A round came meanwhile, and may repeat a right word.
            marked = _marked_again(sentence.bitext, guesses)
        changes = {guess: mark for guess, mark in marked.items() if mark != guess.mark}
        changed = {guess.submission for guess in changes}
        _write(Guess, _Mark._fields, ((guess.pk, mark) for guess, mark in changes.items()))
        _add_up(
            Submission, ((g.submission, m) for g, m in marked.items() if g.submission in changed)
        )
        _add_up(Hit, ((guess.hit, mark) for guess, mark in marked.items()))
        _carry_on(sentence, hits)


def _marked_again(bitext: Bitext, guesses: QuerySet[Guess]) -> dict[_Stored, _Mark]:
    fields = "submission__hit", "submission", "pk", "token", "typed", *_Mark._fields
    rows = guesses.order_by("submission", "pk").values_list(*fields)
    stored = (_Stored._make([*row[:5], _Mark._make(row[5:])]) for row in rows)
    marked: dict[_Stored, _Mark] = {}
    earnings: dict[int, Earnings] = defaultdict(Earnings)
    for (hit, _), group in groupby(stored, key=lambda guess: (guess.hit, guess.submission)):
        one_round = list(group)
        marked.update(zip(one_round, _marked(bitext, one_round, earnings[hit]), strict=True))
    return marked


def _marked(bitext: Bitext, guesses: Sequence[_Stored], earnings: Earnings) -> list[_Mark]:
    """A word that has lost its link keeps the reference that it was asked by, and costs nothing."""
    typed = {guess.token: guess.typed for guess in guesses if guess.token in bitext.boxes}
    fresh = {
        guess.token: _Mark(guess.reference, guess.normal, guess.feedback, guess.points)
        for guess in mark_guesses(bitext, typed, earnings)
    }
    return [fresh.get(g.token) or g.mark._replace(points=max(g.mark.points, 0)) for g in guesses]


def _add_up(model: type[Model], marks: Iterable[tuple[int, _Mark]]) -> None:
    totals: dict[int, float] = defaultdict(float)
    for pk, mark in marks:
        totals[pk] += mark.points
    _write(model, ["points"], ((pk, (round(total, 2),)) for pk, total in totals.items()))


def _carry_on(sentence: Sentence, hits: Sequence[int]) -> None:
    """In an open HIT, a guess that is now right fills its box, and one now wrong opens it."""
    open_hits = list(sentence.hits.filter(pk__in=hits, finished_at=None))
    right = Guess.objects.filter(submission__hit__in=open_hits, feedback=Feedback.CORRECT)
    solved: dict[int, dict[int, str]] = defaultdict(dict)
    for pk, token, normal in right.values_list("submission__hit", "token", "normal"):
        if token in sentence.bitext.boxes:
            solved[pk][token] = normal
    for hit in open_hits:
        shown = hit.macaronic()
        shown.solved = solved[hit.pk]
        play.advance(hit, shown, [])
    Hit.objects.bulk_update(open_hits, play.PROGRESS)
    if finishers := [hit.learner_id for hit in open_hits if hit.finished_at]:
        results_changed(sentence.text.course, "game", finishers)


def _write(model: type[Model], fields: Sequence[str], rows: Iterable[tuple[int, Any]]) -> None:
    """Many rows get the same values, so one statement for each is far quicker than bulk_update."""
    alike = defaultdict(list)
    for pk, values in rows:
        alike[values].append(pk)
    for values, pks in alike.items():
        model._default_manager.filter(pk__in=pks).update(**dict(zip(fields, values, strict=True)))
