"""Sorts, searches and compares learners by name. SQLite could do so only for ASCII letters."""

from collections import defaultdict
from collections.abc import Iterable

from lms.models import Learner
from lms.names import plain, words_of


def in_order(learners: Iterable[Learner]) -> list[Learner]:
    return sorted(learners, key=lambda learner: (plain(str(learner)), learner.pk))


def matching(learners: Iterable[Learner], query: str) -> list[Learner]:
    """Those whose name, email, ID and user name hold every word of the query between them."""
    wanted = set(plain(query).split())

    def matches(learner: Learner) -> bool:
        known = plain(f"{learner.name} {learner.email} {learner.external_id} {learner.user or ''}")
        return all(word in known for word in wanted)

    return [learner for learner in learners if not wanted or matches(learner)]


def likely_duplicates(learners: Iterable[Learner]) -> dict[int, Learner]:
    """By learner, another with the same email, or else a namesake whom no email tells apart."""
    by_name, by_email = defaultdict(list), defaultdict(list)
    for learner in learners:
        if learner.is_simulated:
            continue
        if words := words_of(learner.name):
            by_name[tuple(sorted(words))].append(learner)
        if learner.email:
            by_email[learner.email.casefold()].append(learner)
    twins = {}
    for namesakes in by_name.values():
        without_email = [learner for learner in namesakes if not learner.email]
        for learner in namesakes:
            twins[learner.pk] = _another(learner, without_email if learner.email else namesakes)
    for sharers in by_email.values():
        for learner in sharers:
            twins[learner.pk] = _another(learner, sharers) or twins.get(learner.pk)
    return {learner: twin for learner, twin in twins.items() if twin}


def _another(learner: Learner, among: list[Learner]) -> Learner | None:
    return next((other for other in among if other is not learner), None)
