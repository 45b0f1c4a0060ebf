"""Every launch comes to one address, and its custom parameter says where it goes."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from comprehension.texts import shelf
from lms.lti.models.links import Link
from tests.helpers import signed_in
from tests.lms.lti.browsing import launch, launched
from tests.lms.lti.linking.teacher import follow, path_of, pick, teach


def test_teachers_land_on_the_activitys_page(lms, game_link, text_link, essay_link, sentence):
    assert [path_of(teach(lms, item)) for item in (game_link, text_link, essay_link)] == [
        "/courses/german/understanding/",
        f"/courses/german/texts/{sentence.text_id}/",
        "/courses/german/essays/assignments/journey/",
    ]


def test_learners_land_in_the_activity(lms, game_link, text_link, essay_link, sentence):
    paths = [
        launch(Client(), lms, custom=item["custom"], link=item["title"]).url
        for item in (game_link, text_link, essay_link)
    ]
    assert paths == [
        "/courses/german/play/",
        f"/courses/german/read/{sentence.text_id}/",
        "/courses/german/write/journey/",
    ]


def test_the_courses_menu_opens_the_course_and_stores_no_link(client, lms, context):
    menu = {"placement": "course"}
    assert launch(client, lms, "teacher-1", "Instructor", custom=menu).url == "/courses/german/"
    assert launch(client, lms, custom=menu).url == "/"
    assert not Link.objects.exists()


def test_an_unexpanded_variable_means_missing(client, lms, context):
    assert launch(client, lms, custom={"activity": "$Custom.activity"}).url == "/"
    assert (Link.objects.get().kind, Link.objects.get().fault) == ("", "")


def test_a_teacher_chooses_the_activity_of_a_link_that_has_none(client, lms, context, essay):
    page = launch(client, lms, "teacher-1", "Instructor", follow=True)
    chooser = f"/courses/german/lms/links/{Link.objects.get().pk}/activity/"
    assert path_of(page) == "/courses/german/"
    assert chooser in page.text
    assert client.post(chooser, {"chosen": f"essay-{essay.pk}"}).url == essay.get_absolute_url()
    assert launch(Client(), lms).url == "/courses/german/write/journey/"

    client.post(chooser, {"whole_course": ""})
    assert launch(Client(), lms).url == "/"


def test_only_the_courses_teachers_choose_and_only_from_it(lms, context, outsider, other_course):
    teacher, learner = launched(lms, "teacher-1", "Instructor"), launched(lms)
    chooser = f"/courses/german/lms/links/{Link.objects.get().pk}/activity/"
    for client in (learner, signed_in(outsider)):
        assert client.post(chooser, {"chosen": "game-0"}).status_code == 404
    foreign = other_course.texts.create(title="Not theirs")
    assert (
        "no longer in this course" in teacher.post(chooser, {"chosen": f"text-{foreign.pk}"}).text
    )
    assert Link.objects.get().kind == ""


def test_a_deleted_activity_is_explained_and_can_be_replaced(lms, essay_link, essay, sentence):
    essay.delete()
    assert "has removed this activity" in follow(lms, essay_link).text
    page = teach(lms, essay_link)
    assert "has been deleted" in page.text
    page.client.post(path_of(page), {"chosen": f"text-{sentence.text_id}"})
    assert path_of(teach(lms, essay_link)) == sentence.text.get_absolute_url()


def test_linking_again_in_the_lms_changes_the_activity(lms, essay_link, text_link, sentence):
    teach(lms, essay_link, link="same")
    assert path_of(teach(lms, text_link, link="same")) == sentence.text.get_absolute_url()


def test_what_is_not_published_is_explained(lms, text_link, game_link, sentence):
    shelf.withdraw(sentence.text)
    assert "not published any sentences" in follow(lms, game_link).text
    page = follow(lms, text_link)
    assert "not published this text" in page.text
    shelf.publish(sentence.text)
    assert page.client.get(path_of(page)).url == f"/courses/german/read/{sentence.text_id}/"


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"opens_at": timezone.now() + timedelta(days=9)}, "not open yet"),
        ({"is_written_here": False}, "not handed in here"),
    ],
)
def test_an_essay_that_cannot_be_written_is_explained(lms, essay_link, course, change, told):
    course.assignments.update(**change)
    page = follow(lms, essay_link)
    assert told in page.text
    assert "Describe a journey" not in page.text


def test_someone_who_has_left_is_told_so(lms, essay_link, course):
    follow(lms, essay_link)
    course.learners.update(is_active=False)
    assert "no longer in this class" in follow(lms, essay_link).text


def test_a_link_survives_a_new_secret_key_and_a_new_slug(lms, essay_link, essay, settings):
    settings.SECRET_KEY = "another-key-" * 5
    essay.slug = "voyage"
    essay.save()
    assert path_of(follow(lms, essay_link)) == "/courses/german/write/voyage/"
    assert pick(lms, f"essay-{essay.pk}")["custom"] == essay_link["custom"]


@pytest.mark.parametrize("typed", ["1", "essay-1", "journey", "0" * 32, "x" * 999])
def test_a_typed_parameter_reaches_nothing(lms, essay_link, typed):
    item = {"custom": {"activity": typed}}
    assert "does not lead to an activity" in follow(lms, item, link="typed").text
    assert "leads nowhere" in teach(lms, item, link="typed").text
