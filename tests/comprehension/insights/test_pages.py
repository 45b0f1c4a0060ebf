from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension import play
from comprehension.insights import progress
from comprehension.insights.panels import class_columns
from comprehension.insights.vocabulary import vocabulary_of
from comprehension.models import Sentence
from tests.comprehension.insights.playing import enrol, let_days_pass, play_through, tally
from tests.helpers import count_queries, signed_in

PAGES = [
    f"/courses/german/{path}"
    for path in ("", "understanding/", "learners/l1/", "learners/l1/words/", "learners/l1/history/")
]
OVERVIEW, _, LEARNER, WORDS, HISTORY = PAGES


def test_only_the_courses_teachers_see_its_pages(learner, instructor, outsider):
    for user, status in ((instructor, 200), (outsider, 404)):
        client = signed_in(user)
        assert {client.get(page).status_code for page in PAGES} == {status}
    client = signed_in(learner.user)
    assert client.get(OVERVIEW).url == "/"
    assert {client.get(page).status_code for page in PAGES if page != OVERVIEW} == {404}


def test_more_play_takes_no_more_queries(course, learner, sentence, instructor):
    client, group = signed_in(instructor), course.groups.create(name="7b")

    def queries_after_play_by(learners):
        group.learners.add(*learners)
        for each in learners:
            play_through(each, sentence, gern="germ", kalte="kite")
        client.get(LEARNER)  # The first visit asks for the sentence to be read.
        return [count_queries(client, f"{page}?group={group.pk}") for page in PAGES]

    few = queries_after_play_by([learner, *enrol(course, 2)])
    assert queries_after_play_by([learner, learner, *enrol(course, 6, "d")]) == few


@pytest.mark.parametrize("value", ["\0", "9" * 30, "(["])
def test_odd_parameters_do_no_harm(learner, sentence, instructor, value):
    client, query = (
        signed_in(instructor),
        dict.fromkeys(("find", "sentence", "stage", "page"), value),
    )
    assert {client.get(page, query).status_code for page in PAGES} == {200}


def test_the_overview_charts_the_chosen_group_beside_the_course(course, learner, instructor):
    group, [other] = course.groups.create(name="7b"), enrol(course, 1)
    group.learners.add(learner)
    tally(learner, 20)
    tally(other, 60)
    page = signed_in(instructor).get(OVERVIEW, {"group": group.pk}).text
    assert all(part in page for part in ("1 of 1", 'title="7b, ', ': 20%"', ': 40%"', "by day"))


@given(st.dictionaries(st.integers(0, 250), st.integers(0, 50), min_size=1))
def test_a_chart_holds_all_the_play_of_its_span_within_its_axes(sentences):
    days = {
        date(2026, 1, 1) + timedelta(days=n): progress.Play(count, 5 * count, count)
        for n, count in sentences.items()
    }
    shares, played = progress.charts({"Everyone": days})
    assert sum(played.series["Everyone"]) == sum(sentences.values())
    assert played.title.endswith("week" if max(sentences) - min(sentences) >= 21 else "day")
    assert all(0 <= dot.y <= 100 for chart in (shares, played) for dot in chart.lines[0][1])


def test_the_class_table_shows_no_share_of_too_few_tries(course, learner):
    [other] = enrol(course, 1)
    tally(learner, 45)
    tally(other, 5, tries=5)
    columns = {each.heading: each.by_learner for each in class_columns(course, [learner, other])}
    assert columns["Sentences played"] == {learner.pk: "20", other.pk: "1"}
    assert columns["Right first time"] == {learner.pk: "45%"}


def test_words_are_learned_and_fade_more_slowly_with_practice(learner, sentence, instructor):
    play_through(learner, sentence, gern="", kalte="")
    play_through(learner, sentence, gern="", milch="")
    let_days_pass(learner, 10)
    stages = {entry.forms[0]: entry.stage.title for entry in vocabulary_of(learner)}
    assert stages == {"trinkt": "Known", "kalte": "Fading", "Milch": "Shaky", "gern": "Learning"}
    page = signed_in(instructor).get(WORDS, {"stage": "fading"}).text
    assert ("kalte" in page, "trinkt" in page) == (True, False)


def test_a_small_word_is_not_worth_revising(learner, sentence, instructor):
    Sentence.objects.update(english="Anna drinks the milk gladly .")
    play.submit(play.start_hit(learner), 1, {1: "drinks", 2: "the", 3: "milk", 4: "gladly"})
    let_days_pass(learner, 10)
    to_revise = signed_in(instructor).get(LEARNER).context["to_revise"]
    assert {entry.forms[0] for entry in to_revise} == {"trinkt", "Milch", "gern"}


def test_asking_for_a_word_while_reading_is_a_miss_until_it_is_right_again(learner, sentence):
    def stages():
        return {entry.forms[0]: entry.stage.title for entry in vocabulary_of(learner)}

    play_through(learner, sentence)
    reading = learner.readings.create(
        text=sentence.text,
        page=1,
        plan=[[sentence.pk, 0, []]],
        words=5,
        foreign_words=2,
        expected_misses=0,
    )
    for token, (foreign, reference) in enumerate([("gern", "gladly"), ("Brot", "bread")]):
        reading.clicks.create(place=0, token=token, foreign=foreign, reference=reference)
    assert (stages()["gern"], stages()["Brot"]) == ("Shaky", "Learning")
    play_through(learner, sentence)
    assert stages()["gern"] == "Known"


def test_the_forms_of_a_word_count_together(learner, sentence):
    play_through(learner, sentence)
    plural = Sentence.objects.create(
        text=sentence.text, foreign="trinken", english="drink", links="0-0", is_playable=True
    )
    play.submit(play.start_hit(learner, plural), 1, {0: "drink"})
    entry = vocabulary_of(learner)[0]
    assert (entry.forms, entry.right, entry.tries) == (["trinkt", "trinken"], 2, 2)


def test_history_shows_what_was_shown_and_typed(learner, sentence, instructor):
    play_through(learner, sentence, gern="<b>germ")
    play.start_hit(learner, sentence)  # It has no round to show.
    Sentence.objects.update(foreign="Anna mag warmen Tee sehr .")
    page = signed_in(instructor).get(HISTORY).text
    assert page.count("<details") == 1
    assert all(
        part in page for part in ("kalte Milch", "3 of 4 right", "wrong: </span>&lt;b&gt;germ")
    )


def test_any_sentence_can_be_found_even_before_it_is_published(learner, sentence, instructor):
    draft = sentence.text.course.texts.create(title="Draft", is_published=False)
    draft.sentences.create(foreign="Äpfel", english="apples", links="0-0", is_playable=True)
    client = signed_in(instructor)
    assert "Sentence 1 of 2" in client.get(LEARNER).text
    assert ">Äpfel</mark>" in client.get(LEARNER, {"find": "äpfel"}).text
    assert "No sentence has" in client.get(LEARNER, {"find": "Birnen"}).text
