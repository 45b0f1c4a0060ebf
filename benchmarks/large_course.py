"""Grows the sample course by copying its simulated play and model-written essays."""

from collections import defaultdict
from datetime import timedelta
from itertools import cycle
from random import Random
from typing import Any

from django.db import transaction

from comprehension.insights.tallies import recount
from comprehension.models import Guess, Hit, Submission
from essays.models import Essay, Mark, Score, StoredAnalysis, StoredAppraisal
from lms.models import Course, Learner


@transaction.atomic
def grow(course: Course, learner_count: int, submission_count: int) -> None:
    originals = list(course.learners.order_by("pk"))
    copies = Learner.objects.bulk_create(
        Learner(
            course=course,
            external_id=f"sim-{number:03}",
            name=f"Simulated learner {number:03}",
            is_simulated=True,
        )
        for number in range(len(originals) + 1, learner_count + 1)
    )
    for group in course.groups.all():
        members = set(group.learners.all())
        group.learners.add(*(c for c, of in zip(copies, cycle(originals)) if of in members))
    _copy_play(course, list(zip(copies, cycle(originals))), submission_count)
    recount([learner.pk for learner in copies])
    for assignment in course.assignments.all():
        essays = list(assignment.essays.values())
        copy_essays(list(zip(copies, cycle(essays))))


def _copy_play(course: Course, pairs: list[tuple[Learner, Learner]], wanted: int) -> None:
    """Each copy plays its original's HITs, and plays them again in earlier weeks."""
    hits = _rows_by(Hit.objects.finished().filter(learner__course=course), "learner_id")
    rounds = _rows_by(Submission.objects.filter(hit__learner__course=course), "hit_id")
    guesses = _rows_by(
        Guess.objects.filter(submission__hit__learner__course=course), "submission_id"
    )
    missing, random = wanted - sum(map(len, rounds.values())), Random(0)
    for done, (copy, original) in enumerate(pairs):
        share, chosen, own = missing / (len(pairs) - done), [], hits[original.pk]
        for number, hit in enumerate(cycle(reversed(own))):
            if share <= 0:
                break
            chosen.append((hit, timedelta(days=7 * (number // len(own)) + random.random() / 1e3)))
            share -= len(rounds[hit["id"]])
            missing -= len(rounds[hit["id"]])
        chosen.reverse()
        new_hits = Hit.objects.bulk_create(
            copy_of(Hit, hit, ago, learner_id=copy.pk) for hit, ago in chosen
        )
        played = [
            (row, copy_of(Submission, row, ago, hit_id=new.pk))
            for (hit, ago), new in zip(chosen, new_hits, strict=True)
            for row in rounds[hit["id"]]
        ]
        Submission.objects.bulk_create(new for _, new in played)
        Guess.objects.bulk_create(
            copy_of(Guess, guess, submission_id=new.pk)
            for row, new in played
            for guess in guesses[row["id"]]
        )


def copy_essays(pairs: list[tuple[Learner, dict[str, Any]]]) -> None:
    made = Essay.objects.bulk_create(copy_of(Essay, row, learner_id=who.pk) for who, row in pairs)
    for model in (Mark, Score, StoredAppraisal, StoredAnalysis):
        kept = _rows_by(model.objects.filter(essay__in={row["id"] for _, row in pairs}), "essay_id")
        model.objects.bulk_create(
            copy_of(model, result, essay_id=essay.pk)
            for (_, row), essay in zip(pairs, made, strict=True)
            for result in kept[row["id"]]
        )


def _rows_by(rows: Any, key: str) -> dict[int, list[dict[str, Any]]]:
    found = defaultdict(list)
    for row in rows.order_by("pk").values():
        found[row[key]].append(row)
    return found


def copy_of(model: Any, row: dict[str, Any], ago: timedelta = timedelta(), **changes: Any) -> Any:
    times = {name: value - ago for name, value in row.items() if name.endswith("_at") and value}
    return model(**{name: value for name, value in row.items() if name != "id"} | times | changes)
