"""A test student goes the whole way, and leaves no mark on the class."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from comprehension.examples import course_examples
from comprehension.first_guesses import classmates_tallies
from comprehension.insights.hard_words import hardest_first
from comprehension.insights.learning import rounds_wanting
from essays.marking.marks import set_mark
from essays.marking.retraining import FIRST_RUN, marks_until_run
from essays.models import Essay, StoredAppraisal
from essays.ranking import ranking
from essays.training import marked_essays
from lms.attention import needing_attention
from lms.cohorts import Cohort
from lms.people.merging import merge
from tests.comprehension.insights.playing import play_through
from tests.essays.classroom import write
from tests.essays.marking.desk import address, fields, words
from tests.helpers import ESSAYS, signed_in, work


@pytest.fixture
def trial(course):
    return course.learners.create(external_id="view", name="Student View", is_trial=True)


def test_their_play_is_neither_learned_from_nor_counted(course, learner, trial, sentence):
    wanting = rounds_wanting(course)
    assert play_through(trial, sentence, kalte="calm").finished_at
    assert course_examples(course) == []
    assert rounds_wanting(course) == wanting
    assert hardest_first(Cohort(course)) == []
    assert not classmates_tallies(learner, ["kalte"])["kalte"].counts

    play_through(learner, sentence)
    assert classmates_tallies(trial, ["kalte"])["kalte"].counts == {"cold": 1}


def test_their_essay_is_marked_and_released_but_not_ranked_or_counted(assignment, instructor):
    teacher, page = signed_in(instructor), address("assignment", assignment)
    essay = write(assignment, "Hello.", name="Student View", is_trial=True)
    assert "Student View Test student" in words(teacher.get(page), "#queue")
    assert "Test student" in words(teacher.get(essay.get_absolute_url()))

    set_mark(essay, 12, instructor)
    release = address("release", assignment)
    assert "Student View Test student" in words(teacher.get(release))
    teacher.post(release, fields(teacher.get(release), "main form:has(table)"))
    assert Essay.objects.get().release.value == 12

    real = write(assignment, "Hello.", 9, name="Ada")
    assert [(each.essay, each.rank) for each in ranking(assignment)] == [(real, 1)]
    shown = teacher.get(page)
    assert words(shown, "#progress") == "Handed in 1 of 1 Marked 1 of 1 Released 0 of 1"
    assert "Student View" not in words(shown, "#ranking")
    assert "Student View Released" in words(shown, "#trials")


def test_their_essay_and_mark_move_nobody_elses_and_teach_no_model(assignment):
    real = [write(assignment, row["text"]) for row in ESSAYS[:3]]
    work()
    appraisals = StoredAppraisal.objects.filter(essay__in=real).order_by("pk")
    appraisals = appraisals.values("standing", "flags", "reasons", "priority")
    before = list(appraisals.all())

    tried = write(assignment, ESSAYS[3]["text"], 20, is_trial=True)
    work()
    assert list(appraisals.all()) == before
    assert StoredAppraisal.objects.get(essay=tried).standing is not None
    assert marked_essays(Essay.objects.all(), lambda _: None).ids == []
    assert marks_until_run(assignment.scale.predictor) == FIRST_RUN


def test_they_need_no_attention(course, learner, trial, assignment):
    assignment.is_written_here, assignment.due_at = True, timezone.now() - timedelta(days=1)
    assignment.save()
    assert [each for each, _ in needing_attention(Cohort(course))] == [learner]


def test_they_are_labelled_in_the_class_list_and_on_their_page(trial, instructor):
    for page in ("/courses/german/learners/", trial.get_absolute_url()):
        assert "Student View Test student" in words(signed_in(instructor).get(page))


def test_their_work_cannot_be_merged_into_a_learners(learner, trial):
    with pytest.raises(ValidationError, match="test student"):
        merge(learner, trial)
