from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from lms.imports import uploads
from lms.imports.rosters import Roster
from lms.models.imports import Alias, Upload
from lms.people.invitations import invite_class
from lms.people.joining import join
from lms.people.merging import merge
from tests.helpers import count_queries, signed_in
from tests.lms.imports.files import workbook
from tests.lms.imports.teacher import preview_of, send_file

URL = "/courses/german/people/roster/"
MOODLE = """"First name",Surname,"ID number","Email address",Groups
Ana,López,s1,ana@example.org,"7a, Choir"
Ben,Okafor,,ben@example.org,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay 1 (4711),Score,Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,(read only),(read only)
"López, Ana",101,s1,alopez,7a,,,
"Okafor, Ben",102,,ben@example.org,7a and 7b,EX,,
"Ito, Cho",103,,cito,Reading and Writing,,,
"Student, Test",999,,0123456789abcdef0123456789abcdef01234567,7a and 7b,,,
"""


@pytest.fixture
def roster(instructor):
    return lambda content: preview_of(instructor, URL, "roster", content)


def made_up_or(external_id):
    return "made up" if external_id.startswith("lg-") else external_id


def the_class(course):
    return [
        (
            made_up_or(each.external_id),
            each.name,
            each.email,
            [group.name for group in each.groups.all()],
        )
        for each in course.learners.all()
    ]


def test_moodle_participants_are_previewed_then_added_and_a_repeat_changes_nothing(course, roster):
    preview = roster(MOODLE)
    assert (preview.states, the_class(course)) == (["add", "add"], [])
    preview.finish()
    expected = [
        ("s1", "Ana López", "ana@example.org", ["7a", "Choir"]),
        ("ben@example.org", "Ben Okafor", "ben@example.org", []),
    ]
    assert the_class(course) == expected
    assert (User.objects.count(), Upload.objects.count()) == (1, 0)
    again = roster(MOODLE)
    again.finish()
    assert (again.states, the_class(course)) == (["same", "same"], expected)


def test_a_canvas_gradebook_gives_its_real_students_and_their_sections(course, roster):
    roster(CANVAS).finish()
    assert the_class(course) == [
        ("s1", "Ana López", "", ["7a"]),
        ("ben@example.org", "Ben Okafor", "ben@example.org", ["7a", "7b"]),
        ("made up", "Cho Ito", "", ["Reading and Writing"]),
    ]
    assert roster(CANVAS).states == ["same"] * 3


@pytest.mark.parametrize(
    "content",
    [
        'Name\n"López, Ana"\nTotal\n',
        "Vorname;Name;Gruppen\nAna;López;Keine Gruppen\n".encode("cp1252"),
        "Prénom,Nom\nAna,López\n",
        workbook(Class=[["Year 7"], ["Student"], ["Ana López"]]),
    ],
)
def test_a_plain_table_needs_only_names(course, roster, content):
    roster(content).finish()
    assert the_class(course) == [("made up", "Ana López", "", [])]


def test_the_teacher_says_which_column_is_which_in_an_unknown_language(course, roster):
    preview = roster("Etunimi,Sukunimi\nAna,López\n")
    assert not preview.plan.is_ready
    preview.send({"column-first name": "0", "column-last name": "1"})
    preview.look().finish()
    assert course.learners.get().name == "Ana López"


@pytest.mark.parametrize("written", ["1042.0", '"1,042"', "1\xa0042", "１０４２"])
def test_an_id_is_the_same_however_a_spreadsheet_wrote_it(course, roster, written):
    course.learners.create(external_id="1042", name="Ana")
    assert roster(f"id,name\n{written},Ana\n").states == ["same"]


def test_a_later_list_blanks_nothing_and_removes_nobody(course, roster):
    roster(MOODLE).finish()
    before = the_class(course)
    roster("id,name,email,group,first language\ns1,,,,Spanish\n").finish()
    assert the_class(course) == before
    assert course.learners.get(external_id="s1").first_language == "Spanish"


def test_someone_listed_once_for_each_group_is_one_learner(course, roster):
    roster("id,name,group\na 1/b,Ana,7a\na 1/b,Ana,7A\na 1/b,Ana,Choir\n").finish()
    assert the_class(course) == [("a_1_b", "Ana", "", ["7a", "Choir"])]
    course.learners.get().full_clean()
    assert roster("id,name\na 1/b,Ana\n").states == ["same"]


def test_every_bad_row_is_named_and_blocks_the_rest_until_left_out(course, roster):
    rows = ["Ana,ana@,", "Ben,,1.23457E+11", "Ito, Cho,,s3", f",,{'ß' * 150}", "Dee,,"]
    preview = roster("\n".join(["name,email,id", *rows]))
    assert preview.states == ["problem"] * 4 + ["add"]
    for cause in ("not an email", "rounded the ID", "more cells", "longer than 200"):
        assert cause in preview.page.text
    preview.apply()
    assert the_class(course) == []
    preview.answer(all="out").finish()
    assert course.learners.get().name == "Dee"


def test_namesakes_are_settled_once(course, roster):
    twins = "name,group\nWei Li,7a\nWei Li,7b\n"
    preview = roster(twins)
    assert preview.states == ["question", "question"]
    preview.answer(all="new").finish()
    assert sorted(groups for *_, groups in the_class(course)) == [["7a"], ["7b"]]
    assert roster("name,group\nWei Li,7b\nWei Li,7a\n").states == ["same", "same"]


def test_a_merged_duplicate_does_not_come_back(course, roster):
    both = "id,name,email\ns1,Ana López,ana@example.org\ns2,Annie Lopez,annie@example.org\n"
    roster(both).finish()
    merge(course.learners.get(external_id="s1"), course.learners.get(external_id="s2"))
    for content in (both, "email\nannie@example.org\n", "name\nAnnie Lopez\n"):
        preview = roster(content)
        assert set(preview.states) == {"same"}
        preview.finish()
    assert the_class(course) == [("s1", "Ana López", "ana@example.org", [])]


def joins(course, name):
    link = invite_class(course, None, days=1, places=1)
    return join(link, User(username=f"pupil{link.pk}"), name)


def test_a_list_finds_those_who_joined_by_link_and_asks_about_a_shorter_name(course, roster):
    ana, ben = joins(course, "Ana Lopez"), joins(course, "Ben Okafor")
    merge(ben, course.learners.create(external_id="lg-twice", name="Ben Okafor"))
    content = "id,name\ns1,Ana María López\ns2,Ben Okafor\ns3,Ben Okafor Smith\n"
    preview = roster(content)
    assert preview.states == ["question", "same", "add"]
    preview.answer(who_2=ana.pk).finish()
    assert course.learners.get(user=ana.user).name == "Ana María López"
    assert roster(content).states == ["same"] * 3


@pytest.mark.parametrize("typed", ["lopez ana maria", "Ana López"])
def test_a_listed_learner_who_joins_by_a_class_link_is_shown_as_a_duplicate(course, roster, typed):
    preview = roster("name,email\nAna María López,ana@example.org\nBen López,ben@example.org\n")
    preview.finish()
    joins(course, typed)
    assert preview.client.get("/courses/german/learners/").text.count("Duplicate?") == 2


def test_a_comma_parts_groups_only_under_a_plural_heading(course, roster):
    roster('name,class\nAna,"Year 7, set 2"\n').finish()
    assert course.groups.get().name == "Year 7, set 2"


def test_rows_above_the_header_are_not_skipped_in_silence(roster):
    assert "Line 2 is taken as the header" in roster("Ana,Helper\nBen,Student\nCho,Student\n").said


def test_someone_who_left_comes_back_only_if_the_teacher_says_so(course, roster):
    course.learners.create(external_id="s1", name="Ana", is_active=False)
    preview = roster("id,name\ns1,Ana\n")
    assert preview.states == ["same"]
    preview.answer(readmit="on").finish()
    assert course.learners.get().is_active


def test_if_the_course_has_changed_the_preview_is_shown_again(course, roster):
    preview = roster(MOODLE)
    course.learners.create(external_id="s1", name="Ana López")
    assert preview.apply().url == preview.url
    assert course.learners.count() == 1
    assert "has changed since the preview" in preview.look().page.text


def test_a_failure_part_of_the_way_leaves_nothing(course, roster, monkeypatch):
    preview = roster(MOODLE)
    monkeypatch.setattr("lms.imports.rosters.tally", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        preview.apply()
    assert (the_class(course), course.groups.count(), Alias.objects.count()) == ([], 0, 0)


def test_a_double_click_imports_once(course, roster):
    preview = roster(MOODLE)
    preview.finish()
    assert preview.apply().status_code == 302
    assert course.learners.count() == 2


def test_an_upload_is_its_teachers_alone_and_goes_after_a_day(course, roster, outsider, learner):
    preview = roster(MOODLE)
    for user in (outsider, learner.user):
        for url in (URL, preview.url):
            client = signed_in(user)
            assert (client.get(url).status_code, client.post(url).status_code) == (404, 404)
    course.instructors.add(outsider)
    assert signed_in(outsider).get(preview.url).status_code == 302
    uploads.delete_old()
    assert Upload.objects.update(created_at=timezone.now() - timedelta(hours=25)) == 1
    assert preview.client.get(preview.url).status_code == 302
    uploads.delete_old()
    assert not Upload.objects.exists()


def test_an_answer_cannot_name_another_courses_learner(roster, other_course):
    stranger = other_course.learners.create(external_id="x")
    assert roster("name\nAna\n").answer(who_2=stranger.pk).plan.items[0].learner is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF\0", "not a table"), ("name\n" + "A\n" * 5001, "5,000 rows"), ("x" * 20_000, "larger")],
    ids=["binary", "long", "large"],
)
def test_a_useless_file_is_refused_at_once(instructor, monkeypatch, content, cause):
    monkeypatch.setattr(Roster, "most_bytes", 15_000)
    assert cause in send_file(signed_in(instructor), URL, "roster", content, "a.csv").text
    assert not Upload.objects.exists()


def test_a_thousand_questions_make_a_small_page_with_no_more_queries(course, roster):
    few = roster("name\nAna\n")
    queries = count_queries(few.client, few.url)
    rows = "name,email\n" + "".join(f"Pupil {n},{n}@example.org\n" for n in range(1000))
    roster(rows).finish()
    many = roster(rows.replace(".org", ".net"))
    assert many.states == ["question"] * 1000
    assert count_queries(many.client, many.url) == queries
    assert many.page.text.count("<input") + many.page.text.count("<option") < 300
