from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from essays.marking.marks import checked_mark, mark_new_essays, set_comment, set_mark
from essays.models import Essay
from essays.queueing import batch_of
from essays.writing.adding import NewEssay, add_essays
from essays.writing.handing_in import Original, store_essay
from lms.models import Job, Learner
from lms.models.acts import Act

TEXT, FILE = " By train.\r\nThen on foot. ", Original("work/essay.txt", b"By train.")


@pytest.fixture
def writers(course):
    return Learner.objects.bulk_create(Learner(course=course, external_id=n) for n in range(60))


def stored(learner):
    essay = learner.essays.get()
    rows = [essay.versions.get(), essay.mark, essay.comment, Act.objects.get(learner=learner)]
    parts = [model_to_dict(row, exclude=["id", "essay", "learner", "handed_in_at"]) for row in rows]
    return essay.text, essay.word_count, essay.is_late, bytes(rows[0].file), parts


@pytest.mark.parametrize("is_extended", [False, True])
def test_a_batch_stores_what_one_at_a_time_does(assignment, instructor, writers, is_extended):
    one, other = writers[:2]
    assignment.due_at = timezone.now() - timedelta(days=1)
    for learner in (one, other) * is_extended:
        assignment.extensions.create(learner=learner, due_at=timezone.now() + timedelta(days=1))
    essay, _ = store_essay(assignment, one, TEXT, original=FILE, is_late=True, by=instructor)
    set_mark(essay, 12, instructor)
    set_comment(essay, "Good.", instructor)
    added = add_essays(assignment, [NewEssay(other.pk, TEXT, FILE, True)], instructor)
    mark = checked_mark(assignment.scale, 12, {})
    mark_new_essays([(added[other.pk], mark, "Good.")], instructor)
    assert stored(other) == stored(one)
    assert essay.is_late != is_extended


def test_many_essays_take_few_queries_and_all_are_queued(assignment, instructor, writers):
    with CaptureQueriesContext(connection) as queries:
        added = add_essays(assignment, [NewEssay(each.pk, TEXT) for each in writers], instructor)
    assert len(queries) < 2 * len(writers)
    assert {job.part for job in Job.objects.all()} == {batch_of(e.pk) for e in added.values()}


def test_a_bad_essay_in_a_late_batch_leaves_none(assignment, instructor, writers):
    new = [NewEssay(each.pk, "?" if each is writers[-1] else TEXT) for each in writers]
    with pytest.raises(ValidationError, match="no words"):
        add_essays(assignment, new, instructor)
    assert not Essay.objects.exists()
