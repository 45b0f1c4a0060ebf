import pytest

from essays.exchange import archives
from essays.marking.marks import set_mark
from essays.models import Assignment, Essay
from lms.models.imports import Upload
from tests.essays.exchange.conftest import URL
from tests.helpers import count_queries, signed_in
from tests.lms.imports.files import zipped
from tests.lms.imports.teacher import preview_of, read_zips, send_file

TEXT = "We went north by train."
ANAS = "Ana López_11_assignsubmission_file/essay.txt"
CANVAS_PAGE = f"<title>Trip: Ana López</title><h1>Trip: Ana López</h1><div><p>{TEXT}</p></div>"


@pytest.fixture
def submit(upload):
    return lambda files: upload("submissions", zipped(files))


def essays():
    return dict(Essay.objects.values_list("learner__name", "text"))


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (ANAS, TEXT),
        ("Ana López_11_assignsubmission_file_/essay.txt", TEXT),
        ("Ana López_11_assignsubmission_file_my_2_3_essay.txt", TEXT),
        ("Ana López_11_assignsubmission_file_Ben Okafor_12_assignsubmission_file_a.txt", TEXT),
        ("Ana López_11_assignsubmission_onlinetext/onlinetext.html", f"<p>{TEXT}</p>"),
        ("Trip_1_2_all/Ana Lo\u0301pez_11_assignsubmission_file/drafts/essay.txt", TEXT),
        ("lópezana_101_5001_my_2_3_essay.txt", TEXT),
        ("submissions/lopezana_LATE_101_5001_essay.txt", TEXT),
        ("lopezana_101_text.html", CANVAS_PAGE),
    ],
)
def test_each_shape_reaches_its_writer_once(submit, ana, ben, path, content):
    files = {path: content, f"__MACOSX/{path}": "\0", ".DS_Store": "\0", "empty/": ""}
    preview = submit(files)
    assert TEXT in preview.page.text
    preview.finish()
    assert essays() == {"Ana López": TEXT}
    essay = Essay.objects.get()
    assert essay.is_late == ("LATE" in path)
    assert bytes(essay.versions.get().file) == content.encode()
    assert submit(files).states == ["same"]


def test_every_bad_file_is_named_and_blocks_the_rest(submit, ana, ben):
    preview = submit(
        {
            "lopezana_101_5001_essay.txt": TEXT,
            "okaforben_102_link.html": "<a href='x'>Link</a>",
            "okaforben_102_5002_essay.docx": "damaged",
            "okaforben_102_5003_long.txt": "word " * 20_000,
            "notes.txt": TEXT,
        }
    )
    assert preview.states == ["problem"] * 4 + ["add"]
    for cause in ("a link", "essay.docx” cannot be read", "50,000 characters", "whose it is"):
        assert cause in preview.said
    preview.apply()
    assert essays() == {}
    preview.answer(all="out").finish()
    assert essays() == {"Ana López": TEXT}


def test_a_namesake_is_settled_for_this_assignment_only(
    submit, course, ana, assignment, instructor
):
    other = course.learners.create(external_id="s3", name="Ana Lopez", email="lopez@example.org")
    preview = submit({ANAS: TEXT})
    assert ana.email in preview.page.text
    assert other.email in preview.page.text
    preview.answer(who_moodle_11=other.pk).finish()
    assert essays() == {"Ana Lopez": TEXT}
    assert submit({ANAS: "A new text."}).plan.items[0].learner.pk == other.pk

    Assignment.objects.create(course=course, slug="next", title="Next", scale=assignment.scale)
    url = URL.replace("journey", "next")
    assert preview_of(instructor, url, "submissions", zipped({ANAS: TEXT})).states == ["question"]


def test_two_folders_never_fall_on_one_learner(submit, ana):
    preview = submit({ANAS: TEXT, ANAS.replace("11", "12"): "Another text."})
    assert preview.states == ["question"] * 2
    assert preview.answer(who_moodle_11=ana.pk, who_moodle_12=ana.pk).states == ["question"] * 2
    preview.answer(who_moodle_12="new").finish()
    assert (ana.essays.get().text, Essay.objects.count()) == (TEXT, 2)


def test_a_namesake_whose_file_is_unreadable_still_casts_doubt(submit, ana):
    preview = submit({ANAS: TEXT, "Ana López_12_assignsubmission_file/photo.jpg": "..."})
    assert preview.answer(who_file_1="out").states == ["left_out", "question"]


def test_strangers_and_anonymous_writers_are_asked_about(submit, course, ana):
    files = {"Participant_7_assignsubmission_file/a.txt": TEXT, "anon_Xy3Zq_text.html": "Hello."}
    files["itocho_103_9_a.txt"] = "Good day."
    preview = submit(files)
    assert preview.states == ["question"] * 3
    preview.answer(who_moodle_7=ana.pk, all="new").finish()
    assert essays() == {"Ana López": TEXT, "": "Hello.", "itocho": "Good day."}
    assert submit(files).states == ["same"] * 3


def test_last_years_namesake_is_not_taken_for_granted(submit, course):
    course.learners.create(external_id="old", name="Ana López", is_active=False)
    assert submit({ANAS: TEXT}).states == ["question"]


@pytest.mark.parametrize(("answer", "text"), [("1", TEXT), ("all", f"My plan.\n\n{TEXT}")])
def test_of_several_files_the_teacher_says_which_is_the_essay(submit, ana, answer, text):
    files = {ANAS.replace("essay", "plan"): "My plan.", ANAS: TEXT}
    files["Ana López_11_assignsubmission_onlinetext/onlinetext.html"] = "<body></body>"
    preview = submit(files)
    assert preview.states == ["question"]
    preview.answer(which_moodle_11=answer).finish()
    assert essays() == {"Ana López": text}
    assert submit(files).states == ["same"]


def test_a_newer_text_replaces_an_older_but_not_the_reverse_nor_a_marked_one(submit, ana):
    for text, state in [(TEXT, "add"), ("A better text.", "change"), (TEXT, "same")]:
        preview = submit({ANAS: text})
        assert preview.states == [state]
        preview.finish()
    assert essays() == {"Ana López": "A better text."}
    set_mark(Essay.objects.get(), 12, None)
    assert submit({ANAS: "A third text."}).states == ["problem"]


def test_a_reassigned_essay_does_not_go_back(submit, ana, ben):
    submit({ANAS: TEXT}).finish()
    Essay.objects.update(learner=ben)
    submit({ANAS: TEXT}).answer(who_moodle_11=ben.pk).finish()
    assert (submit({ANAS: TEXT}).states, essays()) == (["same"], {"Ben Okafor": TEXT})


def test_the_page_shows_progress_until_the_job_has_read_the_zip(instructor, assignment):
    client = signed_in(instructor)
    url = send_file(client, URL, "submissions", zipped({ANAS: TEXT}), "a.zip").url
    assert "<progress" in client.get(url).text
    client.post(url, {"cancel": ""})
    read_zips()
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name,text", "not a zip"),
        (zipped({"essay.txt": TEXT}), "as the LMS gave it"),
        (zipped({f"a_1_{n}_a.txt": "a" for n in range(4)}), "more than 3 files"),
        (zipped({ANAS: "a" * 2000}), "unpacks to more"),
    ],
    ids=["table", "unnamed", "many", "large"],
)
def test_a_useless_zip_is_refused_at_once(instructor, assignment, monkeypatch, data, cause):
    monkeypatch.setattr(archives, "MOST_FILES", 3)
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", 1000)
    assert cause in send_file(signed_in(instructor), URL, "submissions", data, "a.zip").text


def test_only_the_teacher_sees_the_pages(submit, outsider, learner):
    for url in (URL, submit({ANAS: TEXT}).url):
        for client in map(signed_in, (outsider, learner.user)):
            assert (client.get(url).status_code, client.post(url).status_code) == (404, 404)


def test_more_essays_take_no_more_queries(submit, ana):
    files = {f"pupil{n}_{n}_1_a.txt": f"Essay {n}." for n in range(12)}
    few = submit({ANAS: TEXT})
    queries = count_queries(few.client, few.url)
    submit(files).answer(all="new").finish()
    many = submit(files)
    assert count_queries(many.client, many.url) == queries


@pytest.mark.parametrize("path", [ANAS, "lopezana_101_5001_essay.txt"])
def test_giving_one_essay_to_another_learner_does_not_give_them_the_next(submit, ana, ben, path):
    preview = submit({path: TEXT})
    preview.send({f"who-{preview.plan.items[0].key}": ben.pk})
    preview.look().finish()
    assert submit({path: TEXT}).states == ["same"]
    assert submit({path: "This one is really Ana's."}).states == ["question"]
