"""Sorts, searches and compares learners by name. SQLite could do so only for ASCII letters."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from lms.cohorts import Cohort
from lms.models import Learner
from lms.names import plain, shortenings, word_set
from lms.people.learners import OWN_ID_PREFIX
from lms.registry import Concern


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
        # Out of the class and with no account are such as the writers of past years' essays.
        if learner.is_simulated or not (learner.is_active or learner.user_id):
            continue
        if words := word_set(learner.name):
            by_name[words].append(learner)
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
    found = {learner: twin for learner, twin in twins.items() if twin}
    return _joined_by_a_shorter_name(by_name) | found


def _joined_by_a_shorter_name(by_name: dict[frozenset[str], list[Learner]]) -> dict[int, Learner]:
    """Listed learners who may have used a class link, and the rows that it made."""
    twins: dict[int, Learner] = {}
    for listed in chain.from_iterable(by_name.values()):
        for words in () if listed.user_id else shortenings(listed.name):
            for joined in by_name.get(words, ()):
                if joined.user_id and not joined.email:
                    twins |= {listed.pk: joined, joined.pk: listed}
    return twins


def _another(learner: Learner, among: list[Learner]) -> Learner | None:
    return next((other for other in among if other is not learner), None)


def in_merging_order(one: Learner, other: Learner) -> list[Learner]:
    """First the one to keep: an ID from the school's files is worth more than one made here."""
    return sorted([one, other], key=lambda each: each.external_id.startswith(OWN_ID_PREFIX))


def listed_twice(cohort: Cohort) -> list[Concern]:
    """Someone who joined by a class link while on the class list seems to have done no work."""
    learners = list(Cohort(cohort.course).learners)
    twins = likely_duplicates(learners)
    reason = "May be listed twice. Compare the two under Learners, and merge them."
    return [
        Concern(learner.pk, reason, urgency=1)
        for learner in learners
        if learner.pk in twins and not learner.user_id and twins[learner.pk].user_id
    ]
