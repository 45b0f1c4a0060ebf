from datetime import timedelta

import pytest
from django.utils import timezone

from comprehension import play
from comprehension.game.reports import report_translation
from comprehension.reading.pages import reveal
from essays.marking.marks import set_mark
from essays.models import Release
from essays.writing.submitting import submit
from lms.people.invitations import invite_class
from lms.terms import start_new_term


@pytest.fixture
def term(course, instructor, learner, sentence, assignment):
    """A term in which the learner has played, read and written, and whose dates have passed."""
    group = course.groups.create(name="Mondays")
    learner.groups.add(group)
    invite_class(course, group, days=9, places=5)
    course.synonyms.create(foreign="kalte", reference="cold", english="chilly")
    hit = play.start_hit(learner, sentence)
    play.submit(hit, 1, dict.fromkeys(hit.macaronic().boxes, "milk"))
    report_translation(learner, sentence, None, "Odd.")
    sizes = {"words": 5, "foreign_words": 1, "expected_misses": 0}
    plan = [[sentence.pk, 0, [1]]]
    reveal(learner.readings.create(text=sentence.text, page=1, plan=plan, **sizes), 0, 1)

    course.assignments.update(is_written_here=True)
    essay = submit(course.assignments.get(), learner, "I went to Vienna by train.")
    set_mark(essay, 14, by=None)
    Release.objects.create(essay=essay, value=14)
    ended = timezone.now() - timedelta(days=1)
    course.assignments.update(due_at=ended, accepts_late=False)
    assignment.group_dates.create(group=group, due_at=ended)
    assignment.extensions.create(learner=learner, due_at=ended)
    return course


@pytest.fixture
def archive(term):
    return start_new_term(term, "Autumn")[1]
