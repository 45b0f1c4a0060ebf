import pytest

from essays.models import Essay, Release
from tests.browser.inspection import inspect
from tests.lms.imports.files import zipped
from tests.lms.imports.teacher import read_zips

pytestmark = pytest.mark.servers

FILES = "/courses/german/essays/assignments/journey/files/"
ROSTER = """First name,Last name,Email address,Groups
Ana,López,ana.lopez@example.org,7a
Wei,Li,wei.li@example.org,7a
Wei,Li,wei.li2@example.org,7b
Ben,Okafor,ben.okafor@example,7b
"""
ESSAY = (
    "Last summer my family and I travelled to the mountains by train. The journey took nine hours, "
    "but I was never bored, because the view from the window changed all the time."
)
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,A journey (4711)
    Points Possible,,,,,100.00
"López, Ana",101,,alopez,7a,
"Li, Wei",102,,wli,7b,
"""


def upload(page, label, name, content, button):
    data = content.encode() if isinstance(content, str) else content
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )
    press(page, button)


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def test_a_class_and_its_essays_come_in_and_the_marks_go_back(visit, instructor, assignment):
    page = visit(instructor, "/courses/german/people/roster/")
    inspect(page, "roster")
    upload(page, "List of the class", "participants.csv", ROSTER, "Preview the list")
    assert page.get_by_role("button", name="Import").is_disabled()
    press(page, "Leave it out")
    press(page, "Import")
    assert "Added 3 learners." in page.inner_text("main")

    submissions = {
        "lopezana_LATE_101_5001_journey.txt": ESSAY,
        "liwei_102_5002_plan.txt": "First the station, then the ferry.",
        "liwei_102_5003_essay.txt": ESSAY.replace("mountains", "coast"),
        "okaforben_103_link.html": "A link",
    }
    page.goto(FILES)
    inspect(page, "files")
    upload(
        page,
        "Zip of submissions",
        "submissions.zip",
        zipped(submissions),
        "Preview the submissions",
    )
    inspect(page, "files-reading")
    read_zips()
    page.get_by_label("wei.li2@example.org").check()
    page.get_by_label("essay.txt: “Last summer").check()
    inspect(page, "files-preview")
    press(page, "Save my answers")
    press(page, "Leave it out")
    page.get_by_role("link", name="Someone else for Canvas 101").click()
    inspect(page, "files-choose")
    press(page, "Save")
    press(page, "Import")
    writers = Essay.objects.values_list("learner__email", flat=True)
    assert sorted(writers) == ["ana.lopez@example.org", "wei.li2@example.org"]

    Release.objects.bulk_create(Release(essay=essay, value=15) for essay in Essay.objects.all())
    page.goto(FILES)
    upload(page, "Worksheet or gradebook", "grades.csv", GRADEBOOK, "Preview the marks")
    press(page, "Confirm")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the filled file").click()
    assert download.value.path().read_text("utf-8") == GRADEBOOK.replace(
        "a,\n", "a,75.00\n"
    ).replace("b,\n", "b,75.00\n")
