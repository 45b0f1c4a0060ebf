import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from essays.marking.marks import set_comment, set_mark
from essays.models import Essay, Release
from essays.scoring import _held_out
from essays.writing.handing_in import Original, store_essay, versions_of
from lms.models import ModelVersion
from lms.people.merging import merge
from tests.essays.classroom import write
from tests.essays.writing.pages import COURSE, days


def texts(essay):
    return [version.text for version in versions_of(essay)]


def test_replacing_keeps_the_id_and_every_version(assignment):
    first = write(assignment, "Sent by\r\nan LMS.")
    outcomes = [
        store_essay(assignment, first.learner, text, by=None)[1]
        for text in ("Sent by\nan LMS.", "Better.", " Better.\n")
    ]
    essay = Essay.objects.get(pk=first.pk)
    assert (outcomes, essay.version) == (["unchanged", "replaced", "unchanged"], 2)
    assert texts(essay) == ["Better.", "Sent by\r\nan LMS."]


@pytest.mark.parametrize("is_released", [False, True])
def test_a_marked_or_released_essay_is_not_replaced(assignment, is_released):
    essay = write(assignment, "My trip.", None if is_released else 0)
    if is_released:
        Release.objects.create(essay=essay, value=12)
    assert store_essay(assignment, essay.learner, "My trip.", by=None)[1] == "unchanged"
    with pytest.raises(ValidationError, match="has been marked"):
        store_essay(assignment, essay.learner, "Another.", by=None)


def test_a_held_out_score_is_not_carried_over_to_a_new_text(assignment):
    kept, replaced = write(assignment, "One."), write(assignment, "Two.")
    store_essay(assignment, kept.learner, "One, again.", by=None)
    findings = {"held_out_scores": {str(kept.pk): 11, str(replaced.pk): 12}}
    trained = ModelVersion(findings=findings, created_at=timezone.now())
    store_essay(assignment, replaced.learner, "Two, again.", by=None)
    assert list(_held_out(trained)) == [kept.pk]


def test_an_original_is_only_ever_an_attachment(teacher, assignment, learner):
    original = Original('../a"\r\n.html', b"<script>alert(1)</script>Hi")
    essay, _ = store_essay(assignment, learner, "Hi", original=original, by=None)
    reply = teacher.get(f"{COURSE}/essays/{essay.pk}/versions/1/file/")
    assert (reply.getvalue(), reply["Content-Type"]) == (original.data, "application/octet-stream")
    assert reply["Content-Disposition"] == r'attachment; filename="a\".html"'
    assert teacher.get(f"{COURSE}/essays/{10**30}/versions/{10**30}/file/").status_code == 404


def test_an_essay_is_reassigned_with_its_mark_but_not_its_release(
    teacher, assignment, learner, other_course
):
    essay, rival = write(assignment, "Mine.", 12), write(assignment, "Theirs.", name="Learner One")
    Release.objects.create(essay=essay, value=12)
    url = f"{COURSE}/essays/{essay.pk}/versions/"
    page = teacher.post(url, {"learner": rival.learner_id}, follow=True).text
    assert ("already has an essay" in page, "Swap the two essays" in page) == (True, True)
    stranger = other_course.learners.create(external_id="x")
    assert "valid choice" in teacher.post(url, {"learner": stranger.pk}).text
    assert "no longer released" in teacher.post(url, {"learner": learner.pk}, follow=True).text
    assert (learner.essays.get().mark.value, Release.objects.count()) == (12, 0)


def test_reassigning_a_misplaced_import_gives_the_learner_their_own_essay_back(
    teacher, tab, assignment, learner, instructor
):
    tab.press("hand_in", "My own.")
    set_comment(learner.essays.get(), "Say more.", by=None)
    essay, _ = store_essay(assignment, learner, "A namesake's.", by=instructor)
    namesake = assignment.course.learners.create(external_id="l2")
    teacher.post(f"{COURSE}/essays/{essay.pk}/versions/", {"learner": namesake.pk})
    own, moved = learner.essays.get(), namesake.essays.get()
    assert (own.text, texts(own), own.comment.text) == ("My own.", ["My own."], "Say more.")
    assert (moved, texts(moved), hasattr(moved, "comment")) == (essay, ["A namesake's."], False)


def test_an_empty_editor_is_not_handed_in(tab):
    assert "The essay has no words." in tab.press("hand_in", " ").text


@pytest.mark.parametrize(
    ("marked", "expected"), [(False, ["New 2", "New 1", "Old"]), (True, ["Old", "New 2", "New 1"])]
)
def test_a_merge_keeps_the_marked_or_later_essay_and_all_writing(
    assignment, learner, marked, expected
):
    old = write(assignment, "Old", 12 if marked else None)
    set_comment(old, "Well done.", by=None)
    for text in ("New 1", "New 2"):
        store_essay(assignment, learner, text, by=None)
    for number, each in enumerate([learner, old.learner], start=1):
        assignment.drafts.create(learner=each, text=f"Draft {number}")
        latest = assignment.extensions.create(learner=each, due_at=days(number))
    merge(learner, old.learner)
    essay = learner.essays.get()
    assert (texts(essay), essay.text, essay.version) == (expected, expected[0], 3)
    assert essay.versions.get(number=essay.comment.essay_version).text == "Old"
    assert (assignment.drafts.count(), assignment.extensions.get()) == (2, latest)


def test_two_marked_essays_stop_a_merge(assignment):
    first, second = write(assignment, "One.", 12), write(assignment, "Two.", 14)
    with pytest.raises(ValidationError, match=r"A journey.*Take away the mark"):
        merge(first.learner, second.learner)
    set_mark(second, None, by=None)
    merge(first.learner, second.learner)
    assert Essay.objects.get() == first
