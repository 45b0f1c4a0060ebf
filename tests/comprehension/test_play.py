import pytest
from django.core.exceptions import ValidationError

from comprehension import play
from comprehension.examples import course_examples
from comprehension.models import Hit, Sentence, Submission
from tests.helpers import blamed_fields, new_user, signed_in

ALL_RIGHT = {1: "drinks", 2: "cold", 3: "milk", 4: "gladly"}
API = "/api/v1/courses/german"


@pytest.fixture
def hit(learner, sentence):
    return play.start_hit(learner)


def test_the_page_shows_boxes_and_no_answer(learner, sentence):
    page = signed_in(learner.user).get("/courses/german/play/", follow=True).text
    assert page.count('name="guess-') == 4
    assert not any(answer in page for answer in ALL_RIGHT.values())


def test_a_learner_plays_a_sentence_to_its_end(learner, hit):
    form = {"round": 1} | {f"guess-{token}": word for token, word in ALL_RIGHT.items()}
    page = signed_in(learner.user).post(hit.get_absolute_url(), form, follow=True).text
    hit.refresh_from_db()
    assert (hit.points, hit.next_round) == (40, None)
    assert "Anna drinks cold milk gladly" in page


def test_too_few_guesses_are_refused_and_kept_as_text(learner, hit):
    reply = signed_in(learner.user).post(hit.get_absolute_url(), {"round": 1, "guess-1": "<b>x"})
    assert reply.status_code == 400
    assert "Fill in at least 2 of the 4" in reply.text
    assert 'value="&lt;b&gt;x"' in reply.text
    assert not Submission.objects.exists()


def test_the_same_round_from_two_tabs_counts_once(hit):
    first, second = Hit.objects.get(), Hit.objects.get()
    play.submit(first, 1, {1: "drinks", 2: "cat"})
    with pytest.raises(play.StaleRound):
        play.submit(second, 1, {1: "drinks", 2: "cold"})
    assert Submission.objects.count() == Hit.objects.get().rounds_played == 1


def test_posting_a_round_again_leads_to_the_current_one(learner, hit):
    client, form = signed_in(learner.user), {"round": 1, "guess-1": "a", "guess-2": "b"}
    client.post(hit.get_absolute_url(), form)
    assert "already played" in client.post(hit.get_absolute_url(), form, follow=True).text
    assert Submission.objects.count() == 1


def test_an_open_hit_is_resumed_and_then_the_least_played_sentence_follows(learner, sentence, hit):
    second = Sentence.objects.create(
        text=sentence.text, foreign="Ja", english="Yes", links="0-0", is_playable=True
    )
    assert play.start_hit(learner) == hit
    play.submit(hit, 1, ALL_RIGHT)
    assert play.start_hit(learner).sentence == second


def test_a_course_with_no_sentences_says_so(learner):
    with pytest.raises(ValidationError, match="no sentences"):
        play.start_hit(learner)
    assert "no sentences" in signed_in(learner.user).get("/courses/german/play/", follow=True).text


def test_a_classmate_cannot_open_the_hit(course, hit):
    classmate = course.learners.create(external_id="l2", user=new_user("classmate"))
    assert signed_in(classmate.user).get(hit.get_absolute_url()).status_code == 404


def test_history_in_training_examples_looks_only_backwards(course, learner, hit):
    play.submit(hit, 1, ALL_RIGHT)
    play.submit(play.start_hit(learner), 1, ALL_RIGHT)
    first, second = course_examples(course)
    assert [slot.memory.rewarded for slot in first.puzzle.slots] == [set()] * 4
    assert [slot.memory.rewarded for slot in second.puzzle.slots] == [
        {w} for w in ALL_RIGHT.values()
    ]


def test_an_lms_plays_through_the_api(api, learner, sentence):
    hit = api.post(f"{API}/hits/", {"learner": "l1", "sentence": sentence.pk}).json()
    assert (hit["next_round"], hit["guesses_required"]) == (1, 2)
    assert hit["shown"][1] == {"kind": "box", "text": "trinkt", "token": 1, "answer": ""}

    guesses = [{"token": 3, "text": "Milk"}, {"token": 2, "text": "warm"}]
    body = {"hit": hit["id"], "round": 1, "guesses": guesses}
    reply = api.post(f"{API}/submissions/", body)
    assert reply.status_code == 201
    assert [g["feedback"] for g in reply.json()["guesses"]] == [
        "blank",
        "close",
        "correct",
        "blank",
    ]
    assert len(reply.json()["clues"]) == 1

    assert "round" in api.post(f"{API}/submissions/", body).json()
    assert api.get(f"{API}/hits/{hit['id']}/").json()["next_round"] == 2
    assert api.get(f"{API}/submissions/").json()["results"] == [reply.json()]


@pytest.mark.parametrize(
    "guesses", [[], [{"token": 0, "text": "a"}], [{"token": 1, "text": "a"}] * 2, "a"]
)
def test_the_api_names_the_field_of_an_illegal_move(api, hit, guesses):
    reply = api.post(f"{API}/submissions/", {"hit": hit.pk, "round": 1, "guesses": guesses})
    assert blamed_fields(reply) == ["guesses"]
