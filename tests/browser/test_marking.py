"""The scores are set here. The demo's test trains a real model."""

import pytest
from playwright.sync_api import expect

from essays.models import Mark, Release, Scale, StoredAppraisal
from tests.browser.inspection import inspect
from tests.essays.classroom import CRITERIA, LEVELS, write
from tests.essays.marking.desk import address, flag, score
from tests.helpers import ESSAYS

pytestmark = pytest.mark.servers


def test_a_teacher_marks_by_keyboard_and_releases(visit, instructor, course, monkeypatch):
    monkeypatch.setattr("essays.queueing.jobs.enqueue", lambda *_, **__: None)
    scale = Scale.objects.create(
        slug="cefr", minimum=0, maximum=5, labels=LEVELS, criteria=CRITERIA
    )
    assignment = course.assignments.create(
        slug="levels", title="Levels", scale=scale, prompt="Write about a journey, and say why."
    )
    first, second, third, _ = (
        score(write(assignment, row["text"], name=f"Pupil {n}"), 1.2 + n, {"Grammar": 1.8})
        for n, row in enumerate(ESSAYS[:4])
    )
    StoredAppraisal.objects.update(coherence=0.6, weakest_transitions=[[0, first.text.index(".")]])
    flag(write(assignment, "Hello.", name="Pupil Brief"))
    page = visit(instructor, address("assignment", assignment))

    page.get_by_role("link", name="Mark this one next").click()
    expect(page.get_by_label("Grammar")).to_be_focused()
    for key in ("b", "1", "Tab", "b", "2", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(f"**/{second.pk}/*")
    assert Mark.objects.get().criteria == {"Grammar": 2, "Range": 3}
    inspect(page, "marking-essay")
    page.get_by_label("Overall").fill("B2")
    page.keyboard.press("Tab")
    page.keyboard.type("A clear story.\nMind your tenses.")
    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Back").click(no_wait_after=True)
    assert warning.value.type == "beforeunload"
    page.get_by_label("Comment").press("Control+Enter")
    page.wait_for_url(f"**/{third.pk}/*")
    page.get_by_role("link", name="← Levels").click()
    inspect(page, "marking-assignment")

    page.get_by_role("link", name="Release", exact=True).click()
    page.get_by_role("button", name="Release 2 marks").click()
    page.get_by_role("button", name="Release 2 estimates").click()
    assert Release.objects.count() == 2  # They have not been accepted.
    page.get_by_label("Accept the estimate for").first.check()
    page.get_by_role("button", name="release the ticked ones").click()
    page.get_by_text("Released 1 accepted estimate.").wait_for()
    page.get_by_role("button", name="Withdraw the mark of Pupil 0").click()
    page.get_by_text("Withdrew 1 released mark.").wait_for()
    inspect(page, "marking-release")
    assert dict(Release.objects.values_list("essay", "comment")) == {
        second.pk: "A clear story.\nMind your tenses.",
        third.pk: "",
    }
