import pytest
from django.db import connection

from essays.marking.marks import set_comment, set_mark
from essays.models import Essay, Release
from essays.writing.handing_in import store_essay, versions_of
from tests.essays.classroom import write
from tests.essays.exchange.conftest import URL
from tests.essays.writing.pages import COURSE
from tests.helpers import new_user, signed_in
from tests.lms.imports.files import zipped
from tests.lms.imports.teacher import preview_of


def swap_url(first, second):
    return f"{COURSE}/essays/{first.pk}/swap/{second.pk}/"


def remove_url(essay):
    return f"{COURSE}/essays/{essay.pk}/remove/"


def shown(teacher, url):
    return {"seen": teacher.get(url).context["seen"]}


def confirm(teacher, url, form=None):
    page = teacher.post(url, form or shown(teacher, url), follow=True)
    connection.check_constraints()  # As the commit would.
    return page.text


def texts_of(learner):
    return [version.text for version in versions_of(learner.essays.get())]


def test_a_swap_moves_marks_and_comments_withdraws_releases_and_happens_once(teacher, assignment):
    first, second = write(assignment, "One.", 12), write(assignment, "Two.", 15)
    set_comment(first, "Good.", by=None)
    Release.objects.bulk_create(Release(essay=each, value=1) for each in (first, second))
    url = swap_url(first, second)
    form = shown(teacher, url)
    assert "Neither mark is released" in confirm(teacher, url, form)
    assert "just been done" in confirm(teacher, url, form)
    assert set(Essay.objects.values_list("learner", "text", "mark__value", "comment__text")) == {
        (second.learner_id, "One.", 12, "Good."),
        (first.learner_id, "Two.", 15, None),
    }
    assert not Release.objects.exists()


def test_a_swap_leaves_each_learner_the_versions_that_they_handed_in(teacher, assignment, learner):
    namesake = assignment.course.learners.create(external_id="l2", user=new_user("namesake"))
    for each, own, imported in [(learner, "A 1.", "B 2."), (namesake, "B 1.", "A 2.")]:
        store_essay(assignment, each, own, by=each.user)
        set_mark(store_essay(assignment, each, imported, by=None)[0], 9, by=None)
    confirm(teacher, swap_url(learner.essays.get(), namesake.essays.get()))
    assert (texts_of(learner), texts_of(namesake)) == (["A 2.", "A 1."], ["B 2.", "B 1."])
    assert Essay.objects.marked().count() == 2


def test_removing_takes_one_imported_text_at_a_time_and_never_the_learners_own(
    teacher, assignment, learner
):
    for text, by in [("Own.", learner.user), ("Imported.", None), ("A stranger's.", None)]:
        essay, _ = store_essay(assignment, learner, text, by=by)
    set_mark(essay, 3, by=None)
    for left in (["Imported.", "Own."], ["Own."]):
        assert "earlier version back" in confirm(teacher, remove_url(learner.essays.get()))
        assert (texts_of(learner), Essay.objects.marked().count()) == (left, 0)
    assert "so it stays" in confirm(teacher, remove_url(learner.essays.get()))
    assert texts_of(learner) == ["Own."]


def test_only_the_text_that_was_shown_is_removed(teacher, assignment):
    essay = write(assignment, "A stranger's.")
    url = remove_url(essay)
    stale = shown(teacher, url)
    store_essay(assignment, essay.learner, "Newer.", by=None)
    assert "has changed" in confirm(teacher, url, stale)
    url = remove_url(write(assignment, "Another stranger's."))
    form = shown(teacher, url)
    assert "now has none" in confirm(teacher, url, form)
    assert "already been removed" in confirm(teacher, url, form)
    assert Essay.objects.get().text == "Newer."


@pytest.mark.parametrize("method", ["get", "post"])
def test_only_teachers_swap_or_remove(teacher, assignment, levelled, learner, method):
    first, second = write(assignment, "One."), write(assignment, "Two.")
    for user in (learner.user, new_user("outsider")):
        for url in (swap_url(first, second), remove_url(first)):
            assert getattr(signed_in(user), method)(url).status_code == 404
    for other in (first, write(levelled, "On another task.")):
        assert getattr(teacher, method)(swap_url(first, other)).status_code == 404


def test_after_a_swap_namesakes_marks_go_back_to_their_own_rows(teacher, instructor, assignment):
    course = assignment.course
    a, b = (
        course.learners.create(external_id=n, name="Twin Pupil", email=f"{n}@example.org")
        for n in "ab"
    )
    files = {f"Twin Pupil_{n}_assignsubmission_file/essay.txt": f"By {n}." for n in (11, 12)}
    preview = preview_of(instructor, URL, "submissions", zipped(files))
    preview.answer(who_moodle_11=b.pk, who_moodle_12=a.pk).finish()
    confirm(teacher, swap_url(a.essays.get(), b.essays.get()))
    Release.objects.create(essay=Essay.objects.get(text="By 11."), value=17)
    sheet = (
        "Identifier,Full name,Email address,Grade,Maximum Grade\n"
        "Participant 11,Twin Pupil,a@example.org,{},20\n"
        "Participant 12,Twin Pupil,b@example.org,,20\n"
    )
    filled = preview_of(instructor, URL, "gradebook", sheet.format("")).apply().getvalue()
    assert filled.decode().startswith(sheet.partition("{")[0] + "17")
