"""Keeps what is derived from play up to date."""

from collections.abc import Sequence

from comprehension.engine.game import Round
from comprehension.first_guesses import record_first_guesses
from comprehension.models import Hit


def count_rounds(rounds: Sequence[tuple[Hit, Round]]) -> None:
    record_first_guesses(rounds)
