import pytest
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError

from comprehension.models import Hit, Sentence
from essays.models import Mark, Release
from lms.models import ApiKey, Course
from sample import course as sample
from sample.accounts import demo_sign_ins
from tests.helpers import signed_in


def test_the_sample_course_is_built_once_and_labelled(db, monkeypatch, settings, tmp_path):
    settings.LINGAUGE_HOME = tmp_path
    monkeypatch.setattr(sample, "HITS_EACH", 1)
    for _ in range(2):
        course, scale = sample.sample_course(lambda *_: None)
    assert Sentence.objects.playable_in(course).count() == 120
    assert course.learners.filter(is_simulated=True).count() == Hit.objects.count() == 30
    assert Mark.objects.filter(essay__assignment__scale=scale).count() == 30
    assert Mark.objects.filter(is_mean=True).count() == 3
    assert Release.objects.filter(essay__learner__groups__name="Class A").count() == 15
    assert Release.objects.count() == 15
    assert sum(assignment.marked_by_hand for assignment in course.assignments.all()) == 1

    sign_ins = demo_sign_ins(course)
    assert demo_sign_ins(course) == sign_ins
    assert ApiKey.objects.find(sign_ins.api_key).courses.get() == course
    for name, password in sign_ins.users.values():
        home = signed_in(authenticate(username=name, password=password)).get("/").text
        assert all(label in home for label in ("model-written", "model-labelled", "simulated"))


def test_a_real_course_named_demo_is_left_alone(db):
    Course.objects.create(slug="demo", title="Ours", language="fr")
    with pytest.raises(ValidationError, match="A course of yours"):
        sample.sample_course(lambda *_: None)
