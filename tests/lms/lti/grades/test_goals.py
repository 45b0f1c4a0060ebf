"""The game and reading send only the completion of a goal that the teacher has set."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from comprehension import play
from comprehension.models import Sentence
from comprehension.reading import pages
from lms.lti.grades import choices
from lms.results import results_changed
from tests.essays.marking.desk import words
from tests.helpers import signed_in
from tests.lms.lti.connecting import link_course
from tests.lms.lti.grades.school import given


def finish(learner, sentence):
    hit = play.start_hit(learner, sentence)
    right = {box: sentence.bitext.reference(box) for box in hit.macaronic().boxes}
    play.submit(hit, 1, right)
    return hit


def another(sentence):
    twin = Sentence.objects.get(pk=sentence.pk)
    twin.pk = None
    twin.save()
    return twin


def read(learner, text, page):
    sizes = {"words": 6, "foreign_words": 0, "expected_misses": 0}
    pages.finish(learner.readings.create(text=text, page=page, plan=[], **sizes))


def test_with_no_goal_play_sends_nothing_and_costs_one_query(moodle, sentence):
    moodle.graded_link(kind="game", activity_id=0)
    ana = moodle.enrol("ana")
    hit = finish(ana, sentence)
    with CaptureQueriesContext(connection) as queries:
        results_changed(moodle.course, "game", [ana.pk])
    assert len(queries) == 1
    moodle.wait(hours=2)
    assert moodle.lms.requests == []
    assert "goal" not in words(signed_in(ana.user).get(hit.get_absolute_url()))
    assert choices.line_item_for(moodle.context, "text", sentence.text_id) is None


def test_a_stated_number_of_different_sentences_earns_full_marks(canvas, sentence, instructor):
    column, ana = canvas.graded_link(kind="game", activity_id=0), canvas.enrol("ana")
    teacher, page = signed_in(instructor), canvas.column.get_absolute_url()
    assert "only 1 can be played" in words(teacher.post(page, {"sentences": 2}, follow=True))
    for _ in range(2):
        hit = finish(ana, sentence)
    canvas.work()
    assert canvas.lms.requests == []
    for path in (hit.get_absolute_url(), reverse("home")):
        seen = words(signed_in(ana.user).get(path, follow=True))
        assert "finish 2 different sentences. So far: 1 of 2." in seen

    hit = finish(ana, another(sentence))
    finish(ana, another(sentence))
    canvas.work()
    assert (given(column), column.grades) == ([100], {"ana": 20})
    assert abs((column.attempts["ana"][0] - hit.finished_at).total_seconds()) < 0.001
    assert "You have reached it." in words(signed_in(ana.user).get(hit.get_absolute_url()))


def test_earlier_play_counts_and_changing_the_goal_corrects_the_grades(moodle, sentence):
    column = moodle.graded_link(kind="game", activity_id=0)
    finish(moodle.enrol("ana"), sentence)
    for choice in ({"sentences": 1}, {"sentences": 2}, {"sentences": 1}, {}):
        choices.choose(moodle.column, choice)
        moodle.work()
    assert given(column) == [100, None, 100, None]


def test_a_text_counts_once_every_page_is_read_and_still_does_after_an_edit(
    moodle, sentence, instructor, monkeypatch
):
    monkeypatch.setattr(pages, "CHARACTERS_A_PAGE", len(sentence.foreign))
    text, ana = another(sentence).text, moodle.enrol("ana")
    column = moodle.graded_link(kind="text", activity_id=text.pk)
    signed_in(instructor).post(moodle.column.get_absolute_url(), {"read": "on"})
    read(ana, text, 2)
    moodle.work()
    page = signed_in(ana.user).get(reverse("read", args=[moodle.course.slug, text.pk]))
    assert (given(column), "So far: 1 of 2." in words(page)) == ([], True)
    read(ana, text, 1)
    moodle.work()
    assert given(column) == [100]
    another(sentence)
    moodle.wait(hours=2)
    assert given(column) == [100]


def test_a_copied_link_keeps_the_goal_and_nothing_else(moodle, sentence, other_course):
    moodle.graded_link(kind="game", activity_id=0)
    finish(moodle.enrol("ana"), sentence)
    choices.choose(moodle.column, {"sentences": 1})
    moodle.work()
    context = link_course(moodle.lms, moodle.context.platform, other_course, "context-2")
    choices.copy_choices(moodle.context.links.get(), context.links.create(kind="game"))
    copy = context.columns.get()
    assert (copy.choice, copy.url, copy.grades.count()) == ({"sentences": 1}, "", 0)
