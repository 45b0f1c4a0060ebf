import csv
import io

from python_calamine import CalamineWorkbook

from essays.marking.marks import set_comment
from essays.models import Release
from lms.models import Learner
from lms.spreadsheets import as_csv, as_xlsx
from tests.essays.classroom import write
from tests.essays.marking.desk import address, scored


def from_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def from_xlsx(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_every_learner_has_a_row_and_no_mark_is_blank(teacher, assignment, learner):
    zero = write(assignment, "Hello.", 0, name="A")
    set_comment(zero, "See me.\nSoon.", None)
    scored(assignment, 12, name="B")
    Release.objects.create(essay=scored(assignment, 3, name="C"), value=14, model_version=1)
    Release.objects.create(essay=write(assignment, "Hello.", 9, name="D"), value=8)
    write(assignment, "Hello.", 20, name="Gone", is_active=False)
    reply = teacher.get(address("marks-download", assignment, "csv"))
    assert "journey-marks.csv" in reply["Content-Disposition"]
    assert [row[1:2] + row[3:] for row in from_csv(reply.getvalue())] == [
        ["Name", "Essay", "Mark", "Whose mark", "Released", "Released mark", "Comment"],
        ["A", "Handed in", "0", "Teacher", "No", "", "See me.\nSoon."],
        ["B", "Handed in", "", "", "No", "", ""],
        ["C", "Handed in", "14", "Model, accepted", "Yes", "14", ""],
        ["D", "Handed in", "9", "Teacher", "Changed since", "8", ""],
        ["Learner One", "Not handed in", "", "", "", "", ""],
    ]


def test_a_groups_workbook_keeps_its_ids_and_labels(teacher, levelled, group, learner):
    essay = write(levelled, "Hello.", "B1", {"Range": "C1"})
    Learner.objects.filter(pk=essay.learner_id).update(external_id="007")
    group.learners.add(essay.learner)
    reply = teacher.get(address("marks-download", levelled, "xlsx", group=group))
    [header, row] = from_xlsx(reply.getvalue())
    found = dict(zip(header, row, strict=True))
    assert [found[n] for n in ("Learner ID", "Mark", "Grammar", "Range")] == ["007", "B1", "", "C1"]
    assert teacher.get(address("marks-download", levelled, "pdf")).status_code == 404


def test_text_stays_text_and_numbers_stay_numbers():
    texts = ["=1+1", "{=A1}", "@SUM(A1)", "1E5", "3-4", "<r>&</r>", "mailto:a", "Zoë 李"]
    assert from_xlsx(as_xlsx([texts, [-1.5, None, 0]])) == [texts, [-1.5, "", 0, *[""] * 5]]
    written = as_csv([["=1+1", "@x", "Zoë, 李", -1.5, None, 12.0]])
    assert written.startswith(b"\xef\xbb\xbf")
    assert from_csv(written) == [["'=1+1", "'@x", "Zoë, 李", "-1.5", "", "12"]]
