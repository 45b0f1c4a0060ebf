"""Orders an assignment's essays. The teacher's mark beats the model's score."""

from collections.abc import Iterable
from typing import NamedTuple

from essays.models import Assignment, Essay


class Ranked(NamedTuple):
    rank: int | None  # None while there is neither mark nor score.
    essay: Essay


def ranking(assignment: Assignment) -> list[Ranked]:
    essays = list(assignment.essays.with_results().defer("text").order_by("pk"))
    ranked = map(Ranked, ranks_of(essay.mark_or_score for essay in essays), essays)
    return sorted(ranked, key=lambda entry: entry.rank or len(essays) + 1)


def ranks_of(values: Iterable[float | None]) -> list[int | None]:
    """Competition ranks, highest first: 1, 2, 2, 4."""
    listed = list(values)
    best_first = sorted((value for value in listed if value is not None), reverse=True)
    rank_of: dict[float | None, int] = {}
    for rank, value in enumerate(best_first, start=1):
        rank_of.setdefault(value, rank)
    return [rank_of.get(value) for value in listed]
