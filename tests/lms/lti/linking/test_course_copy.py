"""A course copy keeps the old parameters under a new context."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from comprehension.models import Hit, Sentence
from comprehension.play import start_hit
from comprehension.texts import editions
from essays.models import Assignment, Essay
from lms.lti.models.links import Link
from lms.models import Course
from tests.lms.lti.browsing import launch
from tests.lms.lti.connecting import connect, link_course
from tests.lms.lti.linking.teacher import course_of, follow, path_of, pick, teach
from tests.lms.people.test_races import together


def arrive(lms, item, subject="learner-1", context="copy"):
    """Where a learner is sent, without opening it."""
    link = item["custom"]["activity"]
    return launch(Client(), lms, subject, custom=item["custom"], context=context, link=link).url


def test_a_copy_clones_the_essay_and_never_the_work(lms, essay_link, essay, learner):
    Essay.objects.create(assignment=essay, learner=learner, text="My journey.")
    page = teach(lms, essay_link, "teacher-2", context="copy", title="Next year")
    copy = course_of("copy").assignments.get()
    assert path_of(page) == "/courses/next-year/essays/assignments/journey/"
    assert (copy.prompt, copy.course.language) == ("Describe a journey.", "de")
    assert (copy.essays.count(), copy.course.learners.count(), essay.essays.count()) == (0, 0, 1)
    assert page.client.get(essay.get_absolute_url()).status_code == 404


def test_a_copy_has_a_scale_of_its_own(lms, essay_link, essay, course):
    second = Assignment.objects.create(course=course, slug="b", title="B", scale=essay.scale)
    for item in (essay_link, pick(lms, f"essay-{second.pk}")):
        teach(lms, item, context="copy")
    scale = course_of("copy").scales.get()
    assert (scale.maximum, scale.assignments.count()) == (20, 2)
    assert list(essay.scale.courses.all()) == [course]


def test_last_terms_dates_do_not_lock_out_a_learner_who_comes_first(lms, essay_link, course):
    ended = timezone.now() - timedelta(days=200)
    course.assignments.update(opens_at=ended - timedelta(days=7), due_at=ended, accepts_late=False)
    page = follow(lms, essay_link, context="copy")
    assert path_of(page) == "/courses/german-1/write/journey/"
    assert "<textarea" in page.text


def test_the_game_brings_its_texts_and_synonyms(lms, game_link, sentence, course, learner):
    course.synonyms.create(foreign="kalte", reference="cold", english="chilly")
    editions.revise(course, {sentence: sentence.wording})
    course.texts.create(title="Draft", is_published=False)
    start_hit(learner, sentence)
    assert arrive(lms, game_link) == "/courses/german-1/play/"
    copy = course_of("copy")
    texts = copy.texts.values_list("title", "is_published")
    assert list(texts) == [("Breakfast", True), ("Draft", False)]
    cloned = Sentence.objects.get(text__course=copy)
    assert (cloned.wording, cloned.synonyms) == (sentence.wording, {"2": ["chilly"]})
    assert (copy.synonyms.count(), Hit.objects.get().sentence) == (1, sentence)


def test_a_text_brings_nothing_else(lms, text_link, essay, course):
    course.texts.create(title="Private")
    course.synonyms.create(foreign="hund", reference="dog", english="hound")
    arrive(lms, text_link)
    copy = course_of("copy")
    assert (copy.texts.count(), copy.synonyms.count(), copy.assignments.count()) == (1, 0, 0)


def test_two_links_to_one_activity_give_one_clone(lms, text_link, game_link):
    teach(lms, text_link, context="copy", link="one")
    teach(lms, text_link, context="copy", link="two")
    arrive(lms, game_link)
    assert course_of("copy").texts.count() == 1


def test_a_deleted_clone_does_not_come_back(lms, essay_link):
    teach(lms, essay_link, context="copy")
    course_of("copy").assignments.all().delete()
    assert "has removed" in follow(lms, essay_link, context="copy", link="another").text


def test_nothing_is_copied_to_another_registration(new_lms, essay_link, course):
    other = new_lms(client_id="other-school")
    copy = link_course(other, connect(other), Course.objects.create(slug="x", language="de")).course
    assert "leads nowhere" in teach(other, essay_link).text
    assert not copy.assignments.exists()


def test_texts_are_not_copied_into_another_language(lms, platform, game_link, other_course):
    link_course(lms, platform, other_course, "copy")
    assert "another language" in teach(lms, game_link, context="copy").text
    assert not other_course.texts.exists()


@pytest.fixture
def second_year(lms, essay_link):
    teach(lms, essay_link, context="second")
    course_of("second").assignments.update(prompt="Describe a voyage.")
    return course_of("second")


def test_a_copy_of_a_copy_has_the_later_wording(lms, essay_link, second_year):
    teach(lms, essay_link, context="third", history="second,context-1")
    teach(lms, essay_link, context="sibling", history="context-1")
    prompts = [course_of(each).assignments.get().prompt for each in ("third", "sibling")]
    assert prompts == ["Describe a voyage.", "Describe a journey."]


def test_a_typed_history_reaches_no_other_teachers_copy(lms, essay_link, second_year):
    teach(lms, essay_link, "teacher-2", context="third", history="second")
    assert course_of("third").assignments.get().prompt == "Describe a journey."


def test_a_copy_of_a_copy_outlives_the_first_course(lms, essay_link, second_year, course):
    course.delete()
    assert "has not set this course up" in follow(lms, essay_link, context="third").text
    teach(lms, essay_link, context="third")
    assert path_of(follow(lms, essay_link, context="third")).endswith("/write/journey/")
    assert course_of("third").assignments.get().prompt == "Describe a voyage."


def test_links_of_two_generations_give_one_clone(lms, essay_link, second_year, course):
    newer = pick(lms, f"essay-{second_year.assignments.get().pk}", context="second")
    assert newer["custom"] != essay_link["custom"]
    for item in (newer, essay_link):
        teach(lms, item, context="third")
    teach(lms, newer, context="context-1")  # Copied back.
    assert (course_of("third").assignments.count(), course.assignments.count()) == (1, 1)


def test_a_copy_keeps_the_choice_of_grades_and_not_the_column(lms, essay_link, context):
    teach(lms, essay_link, line_item=f"{lms.gradebook.url('context-1')}/1")
    context.columns.update(choice={"points": [1, 2]})
    teach(lms, essay_link, context="copy")
    link = Link.objects.get(context__external_id="copy")
    assert (link.line_item_url, link.context.columns.get().choice) == ("", {"points": [1, 2]})


@pytest.mark.django_db(transaction=True)
def test_a_class_that_launches_at_once_gets_one_course_and_one_clone(lms, text_link, game_link):
    items = [text_link, game_link] * 2
    paths = together(lambda number: arrive(lms, items[number], f"learner-{number}"))
    copy = course_of("copy")
    assert (
        paths == [f"/courses/german-1/read/{copy.texts.get().pk}/", "/courses/german-1/play/"] * 2
    )
    assert (Course.objects.count(), copy.learners.count()) == (2, 4)
