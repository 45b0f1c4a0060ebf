import pytest
from playwright.sync_api import expect

from essays.marking.marks import set_comment, set_mark
from essays.models import Essay, Mark, Release, Scale, StoredAppraisal
from essays.writing.handing_in import hand_in
from tests.browser.inspection import inspect
from tests.essays.classroom import CRITERIA, LEVELS, write
from tests.essays.marking.desk import address, score
from tests.helpers import ESSAYS, work

pytestmark = pytest.mark.servers


def test_a_teacher_marks_until_the_model_learns_then_releases(visit, instructor, assignment):
    page = visit(instructor, address("assignment", assignment))
    inspect(page, "marking-empty")
    for number, row in enumerate(ESSAYS[:7]):
        write(assignment, row["text"], row["score"] if number < 4 else None, name=f"Pupil {number}")
    write(assignment, "Hello.", name="Pupil Brief")
    page.reload()
    expect(page.get_by_text("Reading essays: 0 of 8")).to_be_visible()
    work()
    page.get_by_text("Tells the most about the rest").wait_for()

    page.get_by_role("link", name="Mark this one next").click()
    expect(page.get_by_label("Mark", exact=True)).to_be_focused()
    page.keyboard.type("12")
    page.keyboard.press("Tab")
    page.keyboard.type("A clear story.\nMind your tenses.")
    page.keyboard.press("Control+Enter")
    page.get_by_text("Here is the next one to mark.").wait_for()
    work()
    page.get_by_role("link", name="← A journey").click()
    expect(page.locator("#model")).to_contain_text("learned from 5 marks")
    inspect(page, "marking-assignment")

    page.get_by_role("link", name="Release", exact=True).click()
    page.get_by_role("button", name="Release 5 marks").click()
    page.get_by_role("button", name="Release 2 estimates").click()
    assert Release.objects.count() == 5  # They have not been accepted.
    page.get_by_label("Accept the estimate for").first.check()
    page.get_by_role("button", name="release the ticked ones").click()
    page.get_by_text("Released 1 accepted estimate.").wait_for()
    page.get_by_role("button", name="Withdraw the mark of Pupil 0").click()
    page.get_by_text("Withdrew 1 released mark.").wait_for()
    inspect(page, "marking-release")
    assert (Release.objects.count(), Mark.objects.count()) == (5, 5)
    assert Release.objects.filter(comment="A clear story.\nMind your tenses.").exists()


def test_criteria_by_keyboard_with_a_warning_before_words_are_lost(visit, instructor, assignment):
    scale = Scale.objects.create(
        slug="cefr", minimum=0, maximum=5, labels=LEVELS, criteria=CRITERIA
    )
    levelled = assignment.course.assignments.create(
        slug="levels", title="Levels", scale=scale, prompt="Write about a journey, and say why."
    )
    first, second = (write(levelled, row["text"], name="Pupil Able") for row in ESSAYS[:2])
    score(first, 2.2, {"Grammar": 1.8, "Range": 2.7})
    StoredAppraisal.objects.update(coherence=0.6, weakest_transitions=[[0, first.text.index(".")]])
    set_comment(first, "A lively start.", instructor)
    page = visit(instructor, first.get_absolute_url())
    inspect(page, "marking-essay")
    for key in ("b", "1", "Tab", "b", "2", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(f"**/{second.pk}/*")
    assert Mark.objects.get().criteria == {"Grammar": 2, "Range": 3}

    page.get_by_label("Comment").fill("Half a thought")
    warnings = []
    page.once("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Back").click(no_wait_after=True)
    expect(page.get_by_label("Comment")).to_have_value("Half a thought")
    assert warnings == ["beforeunload"]
    page.get_by_label("Comment").clear()
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_label("Range")).to_have_value("B2")

    set_mark(hand_in(Essay(assignment=assignment, learner=first.learner, text="Hi.")), 14, None)
    page.get_by_role("link", name="Pupil Able").click()
    expect(page.locator("#essays .chart")).to_be_visible()
    inspect(page, "marking-learner")
