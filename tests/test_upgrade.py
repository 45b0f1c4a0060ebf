"""A database that release 0.3.0 left: a HIT half played, namesakes and a marked essay."""

from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User

from comprehension import play
from comprehension.models import Hit
from essays.models import Essay
from lms.models import Learner
from tests.helpers import new_user, signed_in
from tests.releases import upgrade_from

RELEASED = [
    ("lms", "0002_job_parts_first_language"),
    ("comprehension", "0003_index_earlier_guesses"),
    ("essays", "0002_labels_criteria_appraisals"),
]
LONG_AGO = datetime(2020, 3, 2, tzinfo=UTC)


@pytest.fixture
def upgraded(transactional_db, monkeypatch):
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)
    return upgrade_from(RELEASED, fill)


def fill(apps):
    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    course = create("lms.Course", slug="german", title="German", language="de")
    course.instructors.add(new_user("teacher").pk)
    ada = {"course": course, "name": "Ada Example"}
    learner = create("lms.Learner", external_id="a1", user_id=new_user("ada").pk, **ada)
    create("lms.Learner", external_id="a2", **ada)
    sentence = create(
        "comprehension.Sentence",
        text=create("comprehension.Text", course=course, title="Breakfast"),
        foreign="trinkt kalte Milch",
        english="drinks cold milk",
        links="0-0 1-1 2-2",
        is_playable=True,
    )
    state = {"order": [0, 1, 2], "translated": [0], "movable": [], "solved": [[2, "milk"]]}
    hit = create(
        "comprehension.Hit",
        **{"learner": learner, "sentence": sentence, "state": state},
        **{"rounds_played": 1, "points": 10},
    )
    submission = create(
        "comprehension.Submission",
        shown=[["box", word, token, ""] for token, word in enumerate(sentence.foreign.split())],
        revealed=[["translation", "trinkt", "drinks"]],
        **{"hit": hit, "round": 1, "points": 10},
    )
    fields = "token", "foreign", "reference", "typed", "normal", "feedback", "points"
    for row in (
        (0, "trinkt", "drinks", "trunk", "trunk", "wrong", 0),
        (1, "kalte", "cold", "", "<BLANK>", "blank", 0),
        (2, "Milch", "milk", "milk", "milk", "correct", 10),
    ):
        create("comprehension.Guess", submission=submission, **dict(zip(fields, row, strict=True)))
    scale = create("essays.Scale", slug="twenty", title="Twenty", minimum=0, maximum=20)
    task = create("essays.Assignment", course=course, scale=scale, slug="trip", title="Trip")
    essay = create("essays.Essay", assignment=task, learner=learner, text="My trip.")
    type(essay).objects.update(created_at=LONG_AGO)
    create("essays.Mark", essay=essay, value=17)


def test_everything_opens_and_goes_on_and_no_mark_is_released(upgraded):
    teacher, ada = (signed_in(User.objects.get(username=name)) for name in ("teacher", "ada"))
    assert list(map(str, Learner.objects.all())) == ["Ada Example (a1)", "Ada Example (a2)"]
    assert "All 3 words" in teacher.get("/courses/german/learners/a1/").text
    assert "Published" in teacher.get("/courses/german/texts/").text

    play.submit(Hit.objects.get(), 2, {1: "cold"})
    assert Hit.objects.finished().get().points == 20

    essay = Essay.objects.get()
    assert (essay.handed_in_at, essay.is_late, essay.mark.value) == (LONG_AGO, False, 17)
    assert "My trip." in teacher.get(f"/courses/german/essays/{essay.pk}/versions/").text
    assert "Being marked" in ada.get("/").text
