import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from essays.marking.marks import set_mark
from lms.models import Learner
from tests.browser.inspection import inspect
from tests.essays.classroom import write

pytestmark = pytest.mark.servers


def test_a_teacher_finds_a_test_students_essay_apart_from_the_class(visit, instructor, assignment):
    write(assignment, "Hello.", 12, name="Learner One")
    write(assignment, "Hello.", name="Student View", is_trial=True)
    page = visit(instructor, assignment.get_absolute_url())
    inspect(page, "assignment-with-trial")
    page.locator("#trials").get_by_role("link", name="Student View").click()
    expect(page.get_by_text("Test student", exact=True)).to_be_visible()


def test_staff_export_a_learner_erase_them_and_read_the_log(visit, staff, learner, assignment):
    set_mark(assignment.essays.create(learner=learner, text="Hello."), 12, staff)
    page = visit(staff, f"/admin/lms/learner/{learner.pk}/change/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert json.loads(Path(download.value.path()).read_text())["essays"][0]["text"] == "Hello."

    page.get_by_role("link", name="Erase…").click()
    page.get_by_role("button", name="Yes, I’m sure").click()
    expect(page.get_by_text("The learner is erased.")).to_be_visible()
    assert not Learner.objects.exists()
    page.get_by_role("link", name="Sensitive acts").click()
    expect(page.locator("#result_list")).to_contain_text("Learner erased")
    expect(page.locator("#result_list")).not_to_contain_text("Learner One")
