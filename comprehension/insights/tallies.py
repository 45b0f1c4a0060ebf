"""Keeps what is derived from play up to date."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from types import SimpleNamespace
from typing import Any

from django.db import transaction

from comprehension.engine.game import Round
from comprehension.first_guesses import record_first_guesses
from comprehension.models import FirstGuess, Guess, Hit
from lms.models import Learner


def count_rounds(rounds: Sequence[tuple[Hit, Round]]) -> None:
    record_first_guesses(rounds)


@transaction.atomic
def recount(learner_ids: Collection[int]) -> None:
    """Rebuild all that is derived from these learners' stored guesses."""
    for learner in learner_ids:
        FirstGuess.objects.filter(learner=learner).delete()
        hits = Hit.objects.filter(learner=learner).select_related("learner").in_bulk()
        guesses = Guess.objects.filter(submission__hit__learner=learner).select_related(
            "submission"
        )
        made = defaultdict(list)
        for guess in guesses.order_by("submission", "pk"):
            made[guess.submission].append(guess)
        rounds: Any = [(hits[s.hit_id], SimpleNamespace(guesses=g)) for s, g in made.items()]
        record_first_guesses(rounds)


def before_merge(kept: Learner, duplicate: Learner) -> None:
    FirstGuess.objects.filter(learner=duplicate).delete()


def after_merge(kept: Learner) -> None:
    recount([kept.pk])
