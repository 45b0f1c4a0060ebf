import pytest
from bs4 import BeautifulSoup

from comprehension import play
from comprehension.models import Hit, Sentence, Submission, Text
from tests.helpers import count_queries, signed_in

ANSWERS = {1: "drinks", 2: "cold", 3: "milk", 4: "gladly"}


@pytest.fixture
def hit(learner, sentence):
    return play.start_hit(learner)


@pytest.fixture
def client(learner):
    return signed_in(learner.user)


@pytest.fixture
def no_clues(monkeypatch):
    monkeypatch.setattr(
        "comprehension.engine.macaronic.MacaronicSentence.reveal_clues", lambda *_: []
    )


def send(client, hit, round_number, typed):
    form = {"round": round_number} | {f"guess-{token}": text for token, text in typed.items()}
    return client.post(hit.get_absolute_url(), form, follow=True)


def text_of(reply, selector):
    return " ".join(BeautifulSoup(reply.text, "html.parser").select_one(selector).text.split())


def test_each_verdict_has_a_symbol_and_a_word_and_earlier_ones_stay(client, hit, no_clues):
    send(client, hit, 1, {1: "drniks", 2: "warm", 3: "cream, milk"})
    page = send(client, hit, 2, {2: "xqzt", 4: "inflation"})
    assert text_of(page, "[data-token='1']") == "trinkt drinks ✓ right +10 You typed “drniks”"
    assert text_of(page, "[data-token='2']").startswith("kalte xqzt ✗ wrong -1 warm ≈ close +")
    assert text_of(page, "[data-token='3']") == "Milch cream, milk ✗ wrong One answer, not a list"


def test_a_near_miss_is_paid_once_and_the_right_answer_adds_the_rest(client, hit, no_clues):
    send(client, hit, 1, ANSWERS | {2: "warm"})
    again = text_of(send(client, hit, 2, {2: "warm"}), "[data-token='2']")
    assert again.startswith("kalte warm ≈ close No better than before warm ≈ close +")
    rest = 40 - Hit.objects.get().points
    right = text_of(send(client, hit, 3, {2: "cold"}), "[data-token='2']")
    assert right == f"kalte cold ✓ right +{rest:.0f} 10 in all for this word"
    assert Hit.objects.get().points == 40


def test_no_round_gives_away_an_answer_still_to_be_guessed(client, hit, sentence):
    sentence.synonyms = {"4": ["happily"]}
    sentence.save()
    while hit.next_round:
        page, boxes = client.get(hit.get_absolute_url()).text, hit.macaronic().boxes
        assert [box for box in ANSWERS if ANSWERS[box] not in page] == boxes
        assert "happily" not in page
        send(client, hit, hit.next_round, dict.fromkeys(boxes, "inflation"))
        hit.refresh_from_db()
    page = client.get(hit.get_absolute_url())
    assert text_of(page, ".ending .english") == "Anna drinks cold milk gladly."


def test_a_second_tab_keeps_what_it_typed_and_the_first_did_not_try(client, hit, no_clues):
    send(client, hit, 1, {1: "eats", 2: "warm"})
    reply = send(client, hit, 1, {1: "eats", 2: "cool", 3: "milk\0"})
    boxes = BeautifulSoup(reply.text, "html.parser").select(".word input")
    assert [box["value"] for box in boxes] == ["", "cool", "milk", ""]
    assert "already played" in text_of(reply, "[role=alert]")
    assert Submission.objects.count() == 1


@pytest.mark.parametrize("round_number", ["", "x", "9" * 5000, "-1"])
def test_a_round_that_is_no_number_changes_nothing(client, hit, round_number):
    assert send(client, hit, round_number, ANSWERS).status_code == 409
    assert not Submission.objects.exists()


def test_a_withdrawn_text_ends_its_hit_politely(client, hit, sentence):
    sentence.text.is_published = False
    sentence.text.save()
    page = send(client, hit, 1, ANSWERS).text
    assert "put away" in page
    assert "Milch" not in page
    assert not Submission.objects.exists()
    assert "no sentences" in client.get("/courses/german/play/", follow=True).text


def test_a_hit_whose_last_box_the_teacher_unlinked_is_shown_as_finished(
    client, hit, sentence, no_clues
):
    send(client, hit, 1, {1: "drinks", 2: "cold", 3: "milk"})
    sentence.earlier, sentence.edition = {"0": sentence.wording}, 1
    sentence.links = "0-0 1-1 2-2 3-3"
    sentence.save()
    assert "Next sentence" in text_of(client.get(hit.get_absolute_url()), ".board")


def test_the_script_gets_the_round_that_the_page_would_show_with_no_redirect(client, hit):
    address, form = hit.get_absolute_url(), {"round": 1}
    form |= {f"guess-{token}": "tree" for token in hit.macaronic().boxes}

    reply = client.post(address, form, headers={"X-Lingauge-Part": "round"})
    again = client.post(address, form, headers={"X-Lingauge-Part": "round"})

    assert (reply.status_code, again.status_code) == (200, 409)
    assert b"<html" not in reply.content
    assert text_of(reply, "#round") == text_of(client.get(address), "#round")
    assert "already played" in str(text_of(again, "#round [role=alert]"))


def test_how_to_play_is_open_only_at_first(client, hit):
    assert '"aside" open' in client.get(hit.get_absolute_url()).text
    send(client, hit, 1, ANSWERS)
    assert '"aside" open' not in client.get("/courses/german/play/", follow=True).text


def test_the_queries_do_not_grow_with_the_rounds(client, hit, no_clues):
    counts = set()
    for round_number in (1, 2, 3):
        send(client, hit, round_number, {1: "eats", 2: "warm"})
        counts.add(count_queries(client, hit.get_absolute_url()))
    assert len(counts) == 1


def test_the_home_page_offers_to_play_or_carry_on(client, learner, sentence):
    assert ">Play<" in client.get("/").text
    hit = play.start_hit(learner)
    assert "Carry on playing" in client.get("/").text
    send(client, hit, 1, ANSWERS)
    assert text_of(client.get("/"), ".figures") == "Points40 Sentences finished1"


def test_the_api_cannot_play_on_in_a_withdrawn_text(api, hit):
    Text.objects.update(is_published=False)
    guesses = [{"token": token, "text": text} for token, text in ANSWERS.items()]
    form = {"hit": hit.pk, "round": 1, "guesses": guesses}
    reply = api.post("/api/v1/courses/german/submissions/", form, format="json")
    assert (reply.status_code, Submission.objects.count()) == (400, 0)


def test_a_hit_that_a_merge_ended_leads_on_to_play(client, hit):
    Hit.objects.update(finished_at=hit.started_at)
    assert client.get(hit.get_absolute_url()).url == "/courses/german/play/"


def test_punctuation_clings_to_its_word(client, learner, sentence):
    Sentence.objects.update(foreign="„ Milch ( kalt ) ! “", english="milk cold", links="1-0 3-1")
    page = BeautifulSoup(client.get(play.start_hit(learner).get_absolute_url()).text, "html.parser")
    assert [face.text for face in page.select(".face")] == ["„Milch", "(kalt)!“"]
