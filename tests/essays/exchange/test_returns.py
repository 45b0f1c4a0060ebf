import pytest

from essays.marking.marks import set_mark
from essays.models import Release
from essays.writing.handing_in import store_essay
from tests.essays.exchange.conftest import URL
from tests.helpers import signed_in
from tests.lms.imports.files import workbook, zipped
from tests.lms.imports.teacher import send_file

MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Grade,"Maximum Grade","Grade can be changed",'
    '"Online text","Feedback comments"\r\n'
    '"Participant 11","Ana López",ana@example.org,{},20.00,Yes,"<p>One,\ntwo</p>",{}\r\n'
    '"Participant 12","Ben Okafor",ben@example.org,,20.00,Yes,,\r\n'
    '"Participant 13","Cho Ito",cho@example.org,7.00,20.00,Yes,,Kept\r\n'
)
BLANK = MOODLE.format("", "")
CANVAS = (
    "Student;ID;SIS User ID;SIS Login ID;Section;Quiz (1);Essay (2)\n"
    "    Points Possible;;;;;5,00;50,00\n"
    "López, Ana;101;s1;alopez;7a;4,00;{}\n"
    "Okafor, Ben;102;s2;bokafor;7a;;EX\n"
    "Student, Test;999;;;7a;;\n"
)


@pytest.fixture
def release(assignment):
    def give(learner, value, comment=""):
        essay, _ = store_essay(assignment, learner, "By train.", by=None)
        Release.objects.create(essay=essay, value=value, comment=comment)

    return give


def filled(preview):
    return preview.apply().getvalue().decode()


def test_a_worksheet_comes_back_with_only_the_released_marks(upload, release, assignment, ana, ben):
    release(ana, 0, "Try again")
    set_mark(ana.essays.get(), 19, None)
    set_mark(store_essay(assignment, ben, "By boat.", by=None)[0], 15, None)
    preview = upload("gradebook", BLANK)
    expected = MOODLE.format("0.00", '"Try again"')
    assert filled(preview) == filled(preview) == expected
    assert upload("gradebook", expected).states == ["same"] * 3


def test_a_comment_stays_text(upload, release, ana):
    release(ana, 12, '=1+1 <b>\n"x" & y')
    comment = '"<p>=1+1 &lt;b&gt;<br>""x"" &amp; y</p>"'
    assert filled(upload("gradebook", BLANK)) == MOODLE.format("12.00", comment)


def test_a_locked_grade_stays(upload, release, ana):
    release(ana, 12, "Good")
    locked = BLANK.replace("Yes", "No")
    assert filled(upload("gradebook", locked)) == locked


def test_a_german_worksheet_is_scaled_and_keeps_its_decimal_comma(upload, release, ana):
    release(ana, 13)
    sheet = 'ID,Vollständiger Name,Bewertung,Bestwertung\nTeilnehmer/in11,Ana López,{},"10,00"\n'
    preview = upload("gradebook", sheet.format("").encode("cp1252"))
    assert "20 becomes 10" in preview.said
    assert filled(preview) == sheet.format('"6,50"')


def test_the_teacher_picks_canvas_column_and_the_excused_stay_so(upload, release, ana, ben):
    release(ana, 13, "Canvas takes no comments.")
    release(ben, 20)
    preview = upload("gradebook", CANVAS.format(""))
    assert not preview.plan.is_ready
    assert filled(preview.answer(assignment="6")) == CANVAS.format('"32,50"')


def test_labels_go_to_a_moodle_scale_as_labels(upload, release, labelled, ana, ben):
    release(ana, 2)
    release(ben, 3)
    sheet = BLANK.replace('"Maximum Grade"', "Scale").replace("20.00", '"b1\nb2"')
    preview = upload("gradebook", sheet)
    assert "C1 is not on Moodle's scale" in preview.said
    assert filled(preview.answer(all="out")) == sheet.replace(
        "ana@example.org,", "ana@example.org,b2"
    )


def test_labels_need_points_that_the_teacher_confirms(upload, release, labelled, ana):
    release(ana, 2)
    preview = upload("gradebook", BLANK)
    assert not preview.plan.is_ready
    assert "less than or equal to 20" in preview.send({"points-3-of-20": 21}).text
    preview.send({"points-3-of-20": 16})
    assert filled(preview.look()) == MOODLE.format("16.00", "")


def test_a_maximum_that_cannot_be_read_is_asked_for(upload, release, ana):
    release(ana, 12)
    preview = upload("gradebook", BLANK.replace("20.00", "#REF!"))
    assert not preview.plan.is_ready
    assert "ana@example.org,60.00," in filled(preview.answer(maximum=100))


def test_a_mark_never_goes_to_a_namesake_unasked(upload, release, course):
    release(course.learners.create(external_id="x", name="Cho Ito", email="ito@example.org"), 9)
    preview = upload("gradebook", BLANK)
    assert preview.states == ["same", "same", "question"]
    assert "No row was found for 1 released mark: Cho Ito" in preview.answer(all="out").said


def test_a_release_since_the_preview_shows_it_again(upload, release, ana):
    preview = upload("gradebook", BLANK)
    release(ana, 12)
    assert preview.apply().url == preview.url


def test_a_worksheet_tells_whose_the_anonymous_folders_are(upload, ana):
    upload("gradebook", BLANK).apply()
    preview = upload("submissions", zipped({"Participant_11_assignsubmission_file/a.txt": "Hi."}))
    assert preview.plan.items[0].learner.pk == ana.pk


def test_a_workbook_is_refused_since_no_lms_would_take_it_back(instructor, assignment):
    data = workbook(Sheet=[["Identifier", "Grade"], ["Participant 1", 2]])
    assert "as CSV" in send_file(signed_in(instructor), URL, "gradebook", data, "a.xlsx").text
