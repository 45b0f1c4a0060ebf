"""When a scale retrains, with a trainer that takes no time. The demo's test uses the real one."""

from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError

from essays import training as essay_training
from essays.apps import KIND
from essays.marking.marks import set_mark
from essays.models import Mark
from lms import jobs, training
from lms.model_files import StoredModel
from lms.models import Job, Predictor
from tests.essays.classroom import API, write
from tests.essays.marking.desk import address, crowd, flag, words


class School:
    def __init__(self, assignment, commit):
        self.assignment, self.commit = assignment, commit
        self.runs, self.during_run = [], lambda: None

    def train(self, scale, preset, live, report):
        self.runs.append((Mark.objects.count(), preset))
        self.during_run()
        return training.Trained(StoredModel({}, {}), 1, "", {}, {"essays": 5}, {})

    def mark(self, count):
        """In one transaction."""
        with self.commit():
            return [write(self.assignment, "Hi.", Mark.objects.count() % 9) for _ in range(count)]

    def work(self):
        while job := Job.objects.filter(kind="train", state="queued").first():
            assert jobs.run(job.pk)

    def mark_one_by_one(self, count):
        for _ in range(count):
            self.mark(1)
            self.work()

    @property
    def predictor(self):
        return Predictor.objects.of(self.assignment.scale, KIND)

    @property
    def sizes(self):
        return [size for size, _ in self.runs]


@pytest.fixture
def school(assignment, monkeypatch, django_capture_on_commit_callbacks):
    school = School(assignment, lambda: django_capture_on_commit_callbacks(execute=True))
    trainer = replace(essay_training.TRAINER, train=school.train, from_stored=StoredModel)
    monkeypatch.setattr(essay_training, "TRAINER", trainer)
    monkeypatch.setattr("lms.celery.send", lambda *_: None)
    return school


def test_it_trains_at_five_marks_and_then_every_three(school, teacher):
    school.mark_one_by_one(12)
    assert school.sizes == [5, 8, 11]
    page = teacher.get(address("assignment", school.assignment))
    assert "learns again after 2 more marks" in words(page, "#model")


def test_an_import_trains_once_and_a_large_scale_waits_for_a_tenth(school):
    essays = crowd(school.assignment, 50)
    Predictor.objects.update(live=None)
    Mark.objects.bulk_create(Mark(essay=essay, value=3) for essay in essays)
    school.mark(10)
    school.work()
    school.mark_one_by_one(6)
    assert school.sizes == [60, 66]


def test_the_marks_of_one_commit_are_weighed_once(
    school, django_capture_on_commit_callbacks, django_assert_max_num_queries
):
    essays = crowd(school.assignment, 30)
    with django_capture_on_commit_callbacks() as callbacks:
        for essay in essays:
            set_mark(essay, essay.pk % 9, None)
    with django_assert_max_num_queries(15):
        for callback in callbacks:
            callback()
    assert Job.objects.filter(kind="train").count() == 1


def test_learning_from_past_essays_shows_before_the_class_has_written(school, teacher):
    school.mark(5)
    school.assignment.course.learners.update(is_active=False)
    page = teacher.get(address("assignment", school.assignment))
    assert "Learning from your marks" in words(page, "#model")


def test_marks_that_teach_nothing_start_no_run(school):
    with school.commit():
        for _ in range(5):
            write(school.assignment, "Hi.", 7)
        flag(write(school.assignment, "Hi.", 0))
    assert not Job.objects.filter(kind="train").exists()


def test_changed_marks_count_from_the_api_too_but_repeated_ones_do_not(school, api):
    essays = school.mark(5)
    school.work()
    with school.commit():
        for essay in essays:
            set_mark(essay, Mark.objects.get(essay=essay).value, None)
    school.work()
    assert len(school.runs) == 1
    with school.commit():
        for essay in essays[:3]:
            api.put(f"{API}/essays/{essay.pk}/mark/", {"mark": 20})
    school.work()
    assert len(school.runs) == 2


def test_marks_given_during_a_run_lead_to_one_that_waits_for_it(school):
    def mark_on():
        school.during_run = lambda: None
        school.mark(3)
        assert not jobs.run(Job.objects.get(kind="train", state="queued").pk)

    school.during_run = mark_on
    school.mark_one_by_one(5)
    assert school.sizes == [5, 8]


def test_a_lasting_fault_is_shown_and_not_retried_at_every_mark(school, teacher):
    def fail():
        raise ValidationError("The disk is full.")

    school.during_run = fail
    school.mark_one_by_one(9)
    assert school.sizes == [5, 8]
    Job.objects.filter(state="queued").delete()
    assert "The disk is full." in teacher.get(address("assignment", school.assignment)).text


def test_a_persons_run_replaces_an_automatic_one_and_its_preset_is_kept(school):
    school.mark(5)
    training.retrain(school.predictor, preset="paper", by=None)
    school.work()
    school.mark_one_by_one(3)
    assert school.runs == [(5, "paper"), (8, "paper")]


def test_a_rollback_outlasts_the_run_under_way_and_the_next_few_marks(school):
    school.mark_one_by_one(8)
    first = school.predictor.versions.get(number=1)
    school.during_run = lambda: training.make_live(first)
    school.mark_one_by_one(3)
    school.during_run = lambda: None
    school.mark_one_by_one(9)
    assert school.predictor.live == first
    school.mark_one_by_one(1)
    assert school.predictor.live.number == 3
