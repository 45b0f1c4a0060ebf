from datetime import timedelta
from random import Random

from django.utils import timezone

from comprehension.insights.concerns import concerns
from lms.cohorts import Cohort
from tests.comprehension.insights.playing import enrol, tally
from tests.helpers import signed_in


def reasons(course, group=None):
    return {concern.learner: concern.reason for concern in concerns(Cohort(course, group))}


def playing_class(course, count=8, right=60, prefix="c"):
    learners = enrol(course, count, prefix)
    for learner in learners:
        tally(learner, right)
    return learners


def test_a_course_with_no_play_has_no_concerns(course):
    enrol(course, 10)
    assert reasons(course) == {}


def test_someone_well_below_the_class_is_named_with_the_evidence(course, learner, instructor):
    playing_class(course)
    tally(learner, 20)
    assert list(reasons(course)) == [learner.pk]
    page = signed_in(instructor).get(course.get_absolute_url()).text
    assert "20% of 100 words right first time in the last four weeks, against 60%" in page


def test_a_few_bad_guesses_are_no_evidence(course, learner):
    playing_class(course)
    tally(learner, 0, tries=20)
    assert reasons(course) == {}


def test_chance_differences_are_no_concern(course):
    random = Random(0)
    for learner in enrol(course, 30):
        for days_ago in (0, 10):
            tally(learner, sum(random.random() < 0.4 for _ in range(60)), 60, days_ago)
    assert len(reasons(course)) <= 1


def test_a_fall_counts_unless_the_class_fell_too(course, learner):
    classmates = playing_class(course, right=50)
    tally(learner, 80, days_ago=10)
    tally(learner, 45)
    assert reasons(course)[learner.pk].startswith("Falling: 45% of 100 words")
    for classmate in classmates:
        tally(classmate, 80, days_ago=10)
    assert reasons(course) == {}


def test_not_playing_counts_only_while_the_class_plays(course, learner):
    [absent], classmates = enrol(course, 1, "absent"), enrol(course, 6)
    for each in (learner, *classmates):
        tally(each, 60, days_ago=12)
    assert list(reasons(course)) == [absent.pk]  # The class is on holiday.
    for classmate in classmates:
        tally(classmate, 60)
    found = reasons(course)
    assert found[absent.pk] == "Has not played or read yet, though 7 of 8 in the class have."
    assert found[learner.pk].startswith("Has not played or read since")


def test_someone_who_reads_is_not_idle(course, learner, sentence):
    playing_class(course)
    pages = learner.readings
    pages.create(text=sentence.text, page=1, plan=[], words=5, foreign_words=2, expected_misses=0)
    assert reasons(course) == {}
    pages.update(started_at=timezone.now() - timedelta(days=12))
    assert reasons(course)[learner.pk].startswith("Has not played or read since")
    tally(learner, 60, days_ago=15)
    pages.update(finished_at=timezone.now())
    assert reasons(course) == {}


def test_a_newcomer_has_time_to_start_and_a_leaver_is_forgotten(course):
    playing_class(course)
    course.learners.create(external_id="left", is_active=False)
    course.learners.update(created_at=timezone.now() - timedelta(days=30))
    course.learners.create(external_id="new")
    assert reasons(course) == {}


def test_each_group_is_measured_against_itself(course):
    playing_class(course, 20, right=80)
    course.groups.create(name="Beginners").learners.set(playing_class(course, 5, 20, "b"))
    course.groups.create(name="Next term").learners.set(enrol(course, 4, "n"))
    assert reasons(course) == {}


def test_only_the_weakest_few_of_a_divided_class_are_named(course):
    playing_class(course, 13, right=80)
    weak = enrol(course, 11, "w")
    for right, learner in enumerate(weak):
        tally(learner, right)
    assert list(reasons(course)) == [learner.pk for learner in weak[:3]]
