import pytest
from playwright.sync_api import expect

from tests.browser.inspection import inspect
from tests.essays.marking.desk import address
from tests.lms.lti.connecting import connect, link_course
from tests.lms.lti.grades.school import Clock, School
from tests.lms.lti.strict_lms import StrictLms

pytestmark = pytest.mark.servers


@pytest.fixture
def canvas(visit, assignment):
    lms = StrictLms("canvas")
    context = link_course(lms, connect(lms, product="canvas"), assignment.course)
    yield School(lms, context, assignment, Clock())
    lms.close()


def test_a_teacher_confirms_numbers_and_resends_a_refused_grade(visit, canvas, instructor):
    scale = canvas.assignment.scale
    scale.labels = ["A1", "A2", "B1", "B2"]
    scale.clean()
    scale.save()
    column = canvas.graded_link("Essay: A journey", maximum=100)
    canvas.launch("Word game", kind="game", activity_id=0)
    on_paper = canvas.course.learners.create(external_id="p1", name="Dara")
    for writer, mark in [("ana", "B1"), ("ben", "A2"), ("cem", "B2"), (on_paper, "A1")]:
        canvas.release(canvas.essay_by(writer), mark)
    canvas.lms.unenrol("ben")

    page = visit(instructor, address("release", canvas.assignment))
    page.get_by_role("link", name="Confirm the numbers").click()
    page.get_by_label("B1").fill("70")
    page.get_by_role("button", name="Confirm these numbers").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    canvas.work()
    page.reload()
    expect(page.get_by_role("row", name="Ben")).to_contain_text("as a student")
    inspect(page, "grades-activity")

    canvas.lms.enrol("ben")
    page.get_by_role("button", name="Resend the grade of Ben").click()
    expect(page.get_by_text("1 grade will be sent again.")).to_be_visible()
    canvas.work()
    assert column.grades == {"ana": 70, "ben": 50, "cem": 100}
    page.get_by_role("link", name="LMS", exact=True).click()
    expect(page.get_by_role("row", name="A journey")).to_contain_text("3 sent")
    inspect(page, "grades-overview")
