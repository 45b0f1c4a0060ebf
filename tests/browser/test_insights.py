import pytest
from playwright.sync_api import expect

from lms.models import Job
from tests.browser.inspection import inspect
from tests.comprehension.insights.playing import enrol, let_days_pass, plant, play_through

pytestmark = pytest.mark.servers


def plant_strategies(course, learners):
    """In place of training, which other tests run. Every other learner relies on sound."""
    keys = [str(learner.pk) for learner in learners]
    centres = {"A": [3, -2, 0], "B": [-3, 2, 0]}
    findings = {
        "features": ["orthographic", "pronunciation", "blank"],
        "shared": [5, 3, 7],
        "influence": [0.2, 0.2, 0.2],
        "personal": {key: centres["AB"[number % 2]] for number, key in enumerate(keys)},
        "regulars": keys,
        "clusters": [
            {"id": letter, "learners": keys[n::2], "centre": centre, "points_per_hit": 30}
            for n, (letter, centre) in enumerate(centres.items())
        ],
    }
    plant(course, findings)


def test_a_teacher_goes_from_the_class_to_one_guess(visit, course, instructor, learner, sentence):
    learners = [learner, *enrol(course, 5)]
    for each in learners:
        play_through(each, sentence, gern="germ", kalte="")
        let_days_pass(each, 2)
        play_through(each, sentence, gern="germ")
        play_through(each, sentence, gern="germ")
    Job.objects.all().delete()

    page = visit(instructor, course.get_absolute_url())
    expect(page.locator("#progress")).to_contain_text("6 of 6")
    page.get_by_role("link", name="Hardest words and strategies").click()
    expect(page.get_by_role("row", name="gern")).to_contain_text("germ × 6 false friend")
    page.get_by_role("button", name="Update now").click()
    expect(page.get_by_role("progressbar")).to_be_attached()
    plant_strategies(course, learners)
    Job.objects.update(state=Job.State.SUCCEEDED)
    expect(page.get_by_role("heading", name="Relies on sound")).to_be_visible(timeout=15_000)
    page.get_by_text("What each row means").click()
    inspect(page, "understanding")
    page.locator('.stripes a[title="Learner One"]').first.click(position={"x": 2, "y": 2})
    expect(page.get_by_role("heading", level=1)).to_have_text("Learner One")
    page.go_back()

    page.get_by_role("link", name="3 learners with strategy A").click()
    inspect(page, "strategy")
    page.get_by_role("link", name="Learner One").click()
    page.get_by_label("Find sentences with a word").fill("milk")
    page.keyboard.press("Enter")
    page.wait_for_url("**find=milk**")
    expect(page.locator("mark")).to_have_text(["trinkt", "kalte", "Milch", "gern"])
    inspect(page, "learner")

    page.get_by_role("link", name="1 learning").click()
    expect(page.get_by_role("rowheader")).to_have_text(["gern"])
    inspect(page, "learner-words")
    page.go_back()
    page.get_by_role("link", name="All their sentences").click()
    page.locator("summary").last.press("Enter")
    expect(page.locator("details[open] .wrong")).to_contain_text("germ")
    inspect(page, "learner-history")
