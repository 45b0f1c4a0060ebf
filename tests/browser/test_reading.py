import pytest
from playwright.sync_api import expect

from comprehension.models.reading import Click
from comprehension.texts.importing import import_sentences
from tests.browser.inspection import inspect
from tests.comprehension.reading.test_forecasts import run_forecasts
from tests.helpers import STORIES

pytestmark = pytest.mark.servers


def test_a_learner_reads_and_a_teacher_sees_how_hard_it_is(visit, course, learner, instructor):
    import_sentences(course, STORIES[:6], "Stories")
    text = course.texts.get()
    page = visit(learner.user, "/")
    page.get_by_role("link", name=text.title).click()
    word = page.locator(".passage button").nth(3)
    word.focus()
    page.keyboard.press("Enter")
    expect(word.locator(".meaning")).not_to_be_empty()
    page.reload()
    expect(word.locator(".meaning")).to_contain_text(Click.objects.first().reference)
    inspect(page, "read")
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("to the end")).to_be_visible()

    page = visit(instructor, f"/courses/german/texts/{text.pk}/difficulty/")
    expect(page.get_by_text("waiting to start")).to_be_visible()
    run_forecasts()
    expect(page.get_by_role("link", name="Learner One", exact=True)).to_be_visible()
    inspect(page, "text-difficulty")

    page.get_by_role("link", name="Preview for Learner One").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Learner One")
    clicks, word = Click.objects.count(), page.locator(".passage button").nth(1)
    expect(word.locator(".meaning")).to_be_hidden()
    word.press("Enter")
    expect(word.locator(".meaning")).to_be_visible()
    inspect(page, "text-preview")
    assert Click.objects.count() == clicks
