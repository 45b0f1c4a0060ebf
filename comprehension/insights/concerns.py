"""Who needs attention, judged by their play and reading against their classmates'."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date, timedelta
from math import sqrt
from statistics import median

from django.db.models import Count, Max, Q
from django.utils import timezone
from django.utils.dateformat import format as format_date

from comprehension.insights.progress import WEEK, Play, by_learner, total, week_ago
from comprehension.models.reading import Reading
from lms.cohorts import Cohort
from lms.models import Learner
from lms.registry import Concern

_FEWEST_CLASSMATES = 4
_FEWEST_TRIES = 30
# Doing nothing is a concern only while this much of the class plays or reads.
_MOST_PLAY = 2 / 3
_SENTENCES_UNDER_WAY = 3
_TO_SETTLE_IN = timedelta(days=3)
# A gap must be worth a teacher's time, and too wide for chance one time in a hundred.
_WIDE_GAP, _STANDARD_ERRORS = 0.15, 2.33
_ONE_STRUGGLES_IN = 8

Plays = Mapping[int, Play]


def concerns(cohort: Cohort) -> list[Concern]:
    learners, read = cohort.learners.order_by(), _reading(cohort)
    if not (ever := _together(by_learner(learners), read)):
        return []
    cutoff = week_ago()
    lately = Q(day__gt=cutoff)
    readers = {pk: Play() for pk, pages in read.items() if pages.last_day > cutoff}
    week = readers | by_learner(learners, lately)
    before = by_learner(learners, ~lately & Q(day__gt=cutoff - 3 * WEEK))
    joined = {pk: timezone.localdate(time) for pk, time in learners.values_list("pk", "created_at")}
    found = []
    for members, classmates in _classes(cohort, joined.keys()):
        plays = (_among(classmates, each) for each in (ever, week, before))
        own = _concerns_in({pk: joined[pk] for pk in classmates}, *plays)
        found += [concern for concern in own if concern.learner in members]
    return found


def _reading(cohort: Cohort) -> Plays:
    """A page counts as a sentence with no tries: it shows that they work, but not how well."""
    pages = Reading.objects.filter(cohort.includes()).values_list("learner")
    rows = pages.annotate(Count("pk"), Max("started_at"), Max("finished_at"))
    return {
        learner: Play(count, last_day=timezone.localdate(max(started, finished or started)))
        for learner, count, started, finished in rows
    }


def _together(one: Plays, other: Plays) -> Plays:
    return {**one, **other} | {pk: total([one[pk], other[pk]]) for pk in one.keys() & other.keys()}


def _classes(cohort: Cohort, everyone: Collection[int]) -> Iterator[tuple[set[int], set[int]]]:
    """Learners, with those to compare them with. Groups may differ in dates and in level."""
    memberships = Learner.groups.through.objects.filter(cohort.includes())
    groups, alike = defaultdict(set), defaultdict(set)
    for learner, group in memberships.values_list("learner", "group"):
        groups[learner].add(group)
    for learner in everyone:
        alike[frozenset(groups[learner])].add(learner)
    rest = set(everyone)
    for members in alike.values():
        if len(members) >= _FEWEST_CLASSMATES:
            rest -= members
            yield members, members
    if rest:
        yield rest, set(everyone)


def _among(learners: set[int], plays: Plays) -> Plays:
    return {learner: plays[learner] for learner in learners & plays.keys()}


def _concerns_in(
    joined: Mapping[int, date], ever: Plays, week: Plays, before: Plays
) -> list[Concern]:
    month = _together(week, before)
    # A fall says more than the low share that it leads to, so it takes that one's place.
    struggling = {each.learner: each for each in (*_behind(month), *_falling(week, before))}
    worst = sorted(struggling.values(), key=lambda concern: (-concern.urgency, concern.learner))
    return [
        *worst[: max(len(joined) // _ONE_STRUGGLES_IN, 2)],
        *_not_started(joined, ever),
        *_stopped(len(joined), ever, week),
    ]


def _behind(month: Plays) -> Iterator[Concern]:
    shares = _shares(month)
    if len(shares) < _FEWEST_CLASSMATES:
        return
    usual = median(shares.values())
    for learner, share in shares.items():
        play, gap = month[learner], usual - share
        # Beginners get so few right that a fixed gap would miss one who gets none.
        if gap >= min(_WIDE_GAP, usual / 2) and _is_beyond_chance(gap, usual, play.tries):
            reason = (
                f"Well below the class: {share:.0%} of {play.tries:,} words right first time in "
                f"the last four weeks, against {usual:.0%} for a typical classmate."
            )
            yield Concern(learner, reason, 0.4 + gap / usual / 2)


def _falling(week: Plays, before: Plays) -> Iterator[Concern]:
    now, then = _shares(week), _shares(before)
    falls = {learner: then[learner] - now[learner] for learner in now.keys() & then.keys()}
    # A harder text pulls everyone down.
    shared = max(median(falls.values()), 0) if len(falls) >= _FEWEST_CLASSMATES else 0
    for learner, fall in falls.items():
        tries = 1 / (1 / week[learner].tries + 1 / before[learner].tries)
        middle = (now[learner] + then[learner]) / 2
        if fall - shared >= _WIDE_GAP and _is_beyond_chance(fall - shared, middle, tries):
            reason = (
                f"Falling: {now[learner]:.0%} of {week[learner].tries:,} words right first time "
                f"in the last 7 days, down from {then[learner]:.0%} in the three weeks before."
            )
            yield Concern(learner, reason, 0.4 + fall / then[learner] / 2)


def _not_started(joined: Mapping[int, date], ever: Plays) -> Iterator[Concern]:
    under_way = [pk for pk, play in ever.items() if play.sentences >= _SENTENCES_UNDER_WAY]
    if len(under_way) < _MOST_PLAY * len(joined):
        return
    # Someone who joined later than the others gets a few days.
    in_time = max(min(joined[pk] for pk in under_way), timezone.localdate() - _TO_SETTLE_IN)
    reason = (
        f"Has not played or read yet, though {len(ever):,} of {len(joined):,} in the class have."
    )
    for learner, day in joined.items():
        if learner not in ever and day <= in_time:
            yield Concern(learner, reason, 0.6)


def _stopped(size: int, ever: Plays, week: Plays) -> Iterator[Concern]:
    if len(week) < _MOST_PLAY * size:
        return
    for learner in ever.keys() - week.keys():
        last = ever[learner].last_day
        reason = (
            f"Has not played or read since {format_date(last, 'j F')}, though {len(week):,} of "
            f"{size:,} in the class have in the last 7 days."
        )
        yield Concern(learner, reason, min(0.3 + (week_ago() - last).days / 50, 0.7))


def _shares(plays: Plays) -> dict[int, float]:
    return {
        pk: play.right / play.tries for pk, play in plays.items() if play.tries >= _FEWEST_TRIES
    }


def _is_beyond_chance(gap: float, share: float, tries: float) -> bool:
    return gap > _STANDARD_ERRORS * sqrt(share * (1 - share) / tries)
