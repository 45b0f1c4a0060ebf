import pytest
from playwright.sync_api import expect

from essays.marking.marks import set_mark
from essays.models import Essay, Release
from essays.models.writing import Draft
from tests.browser.inspection import inspect
from tests.documents import docx
from tests.essays import classroom
from tests.essays.writing.pages import COURSE, WRITE, change, days, typed
from tests.helpers import ESSAYS, new_user, signed_in

pytestmark = pytest.mark.servers

PROMPT = "Write about a journey you will never forget. Say where you went, and why you remember it."
CRITERIA = "Content: You answer every part of the task.\nLanguage: Your words are varied and exact."


@pytest.fixture(autouse=True)
def no_broker(monkeypatch):
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)


@pytest.fixture
def page(visit, assignment, learner):
    change(assignment, is_written_here=True, prompt=PROMPT)
    return visit(learner.user, WRITE)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def editor(page):
    return page.get_by_role("textbox", name="Your essay")


def write(page, text, state="Draft saved"):
    editor(page).fill(text)
    expect(page.locator("#save-state")).to_contain_text(state)


def test_an_essay_from_being_set_to_its_mark(visit, instructor, course, learner):
    for name in ("Class 9a", "Class 9b"):
        course.groups.create(name=name)
    course.learners.create(external_id="l2", name="Learner Two")
    teacher = visit(instructor, f"{COURSE}/essays/")
    teacher.get_by_role("link", name="Set an essay").click()
    teacher.get_by_label("Title").fill("Journey")
    teacher.get_by_label("Prompt").fill(PROMPT)
    teacher.get_by_label("Most words").fill("260")
    expect(teacher.get_by_label("Highest mark")).to_be_hidden()
    teacher.get_by_label("Scale", exact=True).select_option(label="My own numbers")
    teacher.get_by_label("Highest mark").fill("15")
    teacher.get_by_label("Criteria").fill(CRITERIA)
    teacher.get_by_label("Due").fill(typed(days(7)))
    inspect(teacher, "assignment-new")
    press(teacher, "Set the essay")
    expect(teacher.get_by_text("“Journey” is set.")).to_be_visible()
    for end in ("edit", "scale", "delete", "dates"):
        teacher.goto(f"{COURSE}/essays/assignments/journey/{end}/")
        if end == "dates":
            teacher.get_by_role("link", name="Extend for Learner One").click()
            teacher.get_by_label("Their due date").fill(typed(days(9)))
            press(teacher, "Give the extension")
            expect(teacher.get_by_text("Learner One has an extension")).to_be_visible()
        inspect(teacher, f"assignment-{end}")

    page = visit(learner.user, "/")
    page.get_by_role("link", name="Journey").click()
    write(page, "It’s a well-known road.")
    expect(page.locator("#length")).to_have_text("4 words")
    press(page, "Hand in")
    expect(page.get_by_text("Your essay is handed in.")).to_be_visible()
    data = docx(*ESSAYS[0]["text"].splitlines())
    file = {"name": "journey.docx", "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_label("Or upload a file").set_input_files(file)
    press(page, "Upload and check")
    expect(page.get_by_role("heading", name="Check your essay")).to_be_visible()
    inspect(page, "write-upload")
    press(page, "Hand in this text")
    expect(page.get_by_text("Version 2")).to_be_visible()

    set_mark(essay := Essay.objects.get(), 12, by=instructor)
    Release.objects.create(essay=essay, value=12, comment="A vivid ending.")
    page.reload()
    expect(editor(page)).to_have_count(0)
    inspect(page, "write-released")
    teacher.goto(f"{COURSE}/essays/")
    inspect(teacher, "assignments")
    teacher.goto(f"{COURSE}/essays/{essay.pk}/versions/")
    inspect(teacher, "essay-versions")
    other = classroom.write(essay.assignment, ESSAYS[1]["text"], name="Learner Three")
    teacher.reload()
    teacher.get_by_label("It was written by").select_option(label="Learner Three")
    press(teacher, "Reassign the essay")
    expect(teacher.get_by_text("Swap the two?")).to_be_visible()
    inspect(teacher, "essay-swap")
    press(teacher, "Swap the two essays")
    expect(teacher.get_by_role("heading", name="Learner Three")).to_be_visible()
    teacher.goto(f"{COURSE}/essays/{other.pk}/versions/")
    teacher.get_by_role("link", name="Remove it").click()
    inspect(teacher, "essay-remove")
    press(teacher, "Remove the essay")
    expect(teacher.get_by_text("Learner One now has none here")).to_be_visible()


def test_a_draft_survives_an_expired_sign_in_and_stays_its_writers(page, course, learner):
    origin = page.url.removesuffix(WRITE)

    def sign_in(user):
        session = signed_in(user).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": origin}])
        page.goto(WRITE)

    page.context.clear_cookies(name="sessionid")
    write(page, "Words of my own.", "kept in this browser")
    press(page, "Hand in")
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
    page.evaluate("document.getElementById('writing').submit()")  # As it would without script.
    expect(page.get_by_label("Copy it")).to_have_value("Words of my own.")
    inspect(page, "write-unsaved")
    sign_in(course.learners.create(external_id="l2", user=new_user("classmate")).user)
    expect(editor(page)).to_have_value("")
    expect(page.get_by_text("Words of my own.")).to_have_count(0)
    sign_in(learner.user)
    press(page, "Restore it")
    expect(editor(page)).to_have_value("Words of my own.")
    assert (page.evaluate("localStorage.length"), Draft.objects.get().learner) == (0, learner)


def test_a_lost_reply_and_a_second_tab_lose_nothing(page, assignment):
    stale = page.context.new_page()
    stale.goto(WRITE)
    page.route("**/draft/", lambda route: (route.fetch(), route.abort()), times=1)
    write(page, "We took the train.", "kept in this browser")
    editor(page).fill("We took the night train.")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#save-state")).to_have_text("Draft saved")

    write(stale, "We flew.", "Saved separately")
    press(stale, "Compare the two")
    expect(editor(stale)).to_have_value("We took the night train.")
    inspect(stale, "write")
    press(stale, "Use this draft")
    expect(editor(stale)).to_have_value("We flew.")
    assert Draft.objects.count() == 2

    change(assignment, min_words=80)
    with stale.expect_event("dialog") as question:
        stale.once("dialog", lambda dialog: dialog.dismiss())
        press(stale, "Hand in")
    assert "at least 80 words, and your essay has 2. Other writing" in question.value.message
    assert not Essay.objects.exists()
    press(stale, "Hand in")  # It is asked only once.
    expect(stale.get_by_text("Your essay is handed in.")).to_be_visible()


def test_what_is_typed_before_the_script_arrives_is_saved(page):
    held = []
    page.route("**/writing*.js", lambda route: held.append(route))
    page.goto(WRITE, wait_until="commit")
    editor(page).fill("An early start.")
    held[0].continue_()
    expect(page.locator("#save-state")).to_have_text("Draft saved")
    assert Draft.objects.get().text == "An early start."
