"""A learner's HITs as they were shown, whatever has been done to their sentences since."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from comprehension.engine.feedback import Feedback
from comprehension.engine.macaronic import Piece
from comprehension.engine.prose import prose
from comprehension.models import Guess, Hit, Submission
from lms.models import Learner


@dataclass(frozen=True)
class PastRound:
    submission: Submission
    # With the guess that was typed under each box.
    pieces: list[tuple[Piece, Guess | None]]


@dataclass(frozen=True)
class PastHit:
    hit: Hit
    rounds: list[PastRound]

    @property
    def opening(self) -> str:
        return prose(piece.text for piece, _ in self.rounds[0].pieces)

    @property
    def first_tries(self) -> list[Guess]:
        return [guess for _, guess in self.rounds[0].pieces if guess]

    @property
    def right(self) -> int:
        return sum(guess.feedback == Feedback.CORRECT for guess in self.first_tries)


def played_by(learner: Learner) -> QuerySet[Hit]:
    return Hit.objects.filter(learner=learner, rounds_played__gt=0).order_by("-started_at", "-pk")


def with_rounds(some: Iterable[Hit]) -> list[PastHit]:
    hits, rounds = list(some), defaultdict(list)
    submissions = Submission.objects.filter(hit__in=hits).order_by("round")
    for submission in submissions.prefetch_related("guesses"):
        typed = {guess.token: guess for guess in submission.guesses.all()}
        pieces = [(p, typed.get(p.token) if p.kind == "box" else None) for p in submission.pieces]
        rounds[submission.hit_id].append(PastRound(submission, pieces))
    return [PastHit(hit, rounds[hit.pk]) for hit in hits if hit.pk in rounds]
