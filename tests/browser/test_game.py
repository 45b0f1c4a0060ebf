from itertools import cycle

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from comprehension.models import Report, Sentence, Submission, Text
from tests.browser.inspection import inspect

pytestmark = pytest.mark.servers

PLAY = "/courses/german/play/"
# Notes which words begin to move, since an animation may be over before a test can look.
NOTE_MOTION = """() => {
  window.moved = [];
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (...how) {
    moved.push(this.querySelector(".face").textContent);
    return animate.apply(this, how);
  };
  addEventListener("animationstart", (event) => moved.push(event.target.textContent));
}"""


@pytest.fixture(autouse=True)
def story(course, monkeypatch):
    """Clues go to the last box, and then to the first."""
    places = cycle([-1, 0])
    monkeypatch.setattr(
        "comprehension.play.Random.choices", lambda _, boxes, __: [boxes[next(places)]]
    )
    sentence = Sentence(
        text=Text.objects.create(course=course, title="Der Hund im Garten"),
        foreign="Anna hat dem grauen Hund im Garten frisches Wasser gegeben .",
        english="Anna has given the gray dog fresh water in the garden .",
        links="0-0 1-1 2-3 3-4 4-5 5-8 5-9 6-10 7-6 8-7 9-2 10-11",
    )
    sentence.clean()
    sentence.save()


def fill_half(page):
    for word, guess in {"hat": "has", "dem": "the", "grauen": "grey", "Hund": "cat"}.items():
        page.get_by_label(word, exact=True).fill(guess)
    page.get_by_label("Wasser").fill("water")


def expect_round(page, name):
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def test_a_sentence_is_played_by_keyboard_alone(visit, learner):
    page = visit(learner.user, "/")
    page.get_by_role("link", name="Play").press("Enter")
    expect(page.get_by_label("hat", exact=True)).to_be_focused()
    page.evaluate(NOTE_MOTION)

    page.keyboard.type("has\n")
    expect(page.get_by_role("alert")).to_contain_text("Fill in at least 5")
    page.keyboard.type("him  grey  a puppy  in, on  gardne  french\n")
    expect_round(page, "Round 2")
    said = page.get_by_role("status")
    expect(said).to_contain_text("grauen: grey is right. Hund: a puppy is close.")
    expect(said).to_contain_text("gegeben moved to its place in English order.")
    expect(said).to_contain_text("dem means the.")
    page.wait_for_function("moved.includes('gegeben') && moved.includes('the')")
    expect(page.get_by_label("gegeben")).to_be_focused()
    page.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true; })")
    inspect(page, "game-round")

    page.keyboard.type("given  dog  in the  fresh  water\n")
    expect_round(page, "Finished")
    expect(said).to_contain_text("Anna has given the gray dog fresh water in the garden.")
    page.keyboard.press("Enter")
    expect_round(page, "Round 1")
    page.goto("/")
    inspect(page, "home-learner")


def test_guesses_outlast_a_reload_a_lost_connection_and_a_new_sign_in(visit, learner):
    page = visit(learner.user, PLAY)
    fill_half(page)
    page.reload()
    expect(page.get_by_label("Hund")).to_have_value("cat")

    page.context.set_offline(True)
    page.get_by_label("Hund").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("connection was lost")
    page.context.set_offline(False)

    learner.user.set_password("a test's password")
    learner.user.save()
    Session.objects.all().delete()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("User name").fill("learner")
    page.get_by_label("Password").fill("a test's password")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Hund")).to_have_value("cat")
    assert not Submission.objects.exists()


def test_a_double_submit_counts_once_without_motion_and_a_second_tab_catches_up(visit, learner):
    first, second = visit(learner.user, PLAY, reduced_motion="reduce"), visit(learner.user, PLAY)
    first.evaluate(NOTE_MOTION)
    fill_half(first)
    first.locator(".board").evaluate("form => { form.requestSubmit(); form.requestSubmit(); }")
    expect_round(first, "Round 2")
    expect(first.get_by_role("alert")).to_have_count(0)
    expect(first.locator(".moved").first).to_be_visible()
    assert first.evaluate("moved.length + document.getAnimations().length") == 0

    second.get_by_label("frisches").fill("cool")
    second.keyboard.press("Enter")
    expect(second.get_by_role("alert")).to_contain_text("already played")
    expect(second.get_by_label("frisches")).to_have_value("cool")
    assert Submission.objects.count() == 1


def test_a_report_leaves_the_guesses_alone_and_a_withdrawn_text_says_so(visit, learner):
    page = visit(learner.user, PLAY)
    fill_half(page)
    page.get_by_text("Report a wrong translation").click()
    page.get_by_label("What looks wrong?").select_option(label="Hund")
    page.get_by_label("Note").fill("Hound should count too.")
    page.get_by_role("button", name="Send to your teacher").click()
    expect(page.get_by_role("status")).to_contain_text("your report on Hund")
    assert Report.objects.get().token == 4

    Text.objects.update(is_published=False)
    page.get_by_label("Hund").press("Enter")
    expect_round(page, "put away")


def test_the_plain_form_works_without_script(visit, learner):
    page = visit(learner.user, PLAY, java_script_enabled=False)
    fill_half(page)
    page.keyboard.press("Enter")
    expect_round(page, "Round 2")
