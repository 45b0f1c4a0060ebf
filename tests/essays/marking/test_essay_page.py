import pytest
from django.core.exceptions import ValidationError

from essays.marking.marks import set_comment, set_mark
from essays.models import Essay, Mark, Release, Scale, StoredAppraisal
from essays.models.results import Comment
from tests.essays.classroom import API, read, write
from tests.essays.marking.desk import address, fields, soup, words
from tests.helpers import signed_in


def link(reply, text):
    found = soup(reply).find("a", string=text)
    return found and found["href"]


def resubmit(essay):
    Essay.objects.filter(pk=essay.pk).update(version=2, text="Quite another text.")


def test_the_queue_keeps_to_the_group_and_can_be_skipped_and_retraced(teacher, assignment, group):
    third, stranger, first, second, gone = (write(assignment, "Hello.") for _ in range(5))
    for priority, essay in enumerate([gone, stranger, first, second, third], 1):
        StoredAppraisal.objects.create(essay=essay, priority=priority)
    group.learners.set(essay.learner for essay in (first, second, third, gone))
    group.learners.filter(pk=gone.learner_id).update(is_active=False)

    start = link(teacher.get(address("assignment", assignment, group=group)), "Mark this one next")
    assert start.startswith(first.get_absolute_url())
    assert link(teacher.get(start), "Back") is None
    skipped_to = link(teacher.get(start), "Skip")
    assert skipped_to.startswith(second.get_absolute_url())
    last = teacher.post(skipped_to, {"mark_value": 9}).url
    assert last.startswith(third.get_absolute_url())
    assert link(teacher.get(last), "Back") == skipped_to
    assert link(teacher.get(skipped_to), "Back") == start
    end = teacher.post(last, {"mark_value": 11}, follow=True)
    assert end.redirect_chain == [(address("assignment", assignment, group=group), 302)]
    assert "with 1 left unmarked" in end.text


def test_a_garbled_trail_is_harmless(teacher, assignment):
    url = write(assignment, "Hello.").get_absolute_url()
    assert teacher.get(url, {"passed": "9" * 99 + ".x.\0.²"}).status_code == 200


def test_a_comment_stands_without_a_mark(teacher, assignment, instructor):
    url = write(assignment, "Hello.").get_absolute_url()
    teacher.post(url, {"comment": "Good.\r\n<Go on> "})
    assert Comment.objects.values_list("text", "written_by").get() == (
        "Good.\n<Go on>",
        instructor.pk,
    )
    assert not Mark.objects.exists()
    assert fields(teacher.get(url), "#mark")["comment"] == ["Good.\n<Go on>"]
    teacher.post(url, {"comment": " \u200b\r\n\xa0"})
    assert not Comment.objects.exists()


def test_enter_with_nothing_typed_stays_on_the_essay(teacher, assignment):
    essay = write(assignment, "Hello.")
    set_comment(essay, "One.\nTwo.", None)
    reply = teacher.post(essay.get_absolute_url(), {"comment": "One.\r\nTwo."}, follow=True)
    assert (reply.context["essay"], "Type a mark first" in reply.text) == (essay, True)


def test_a_mark_that_is_taken_away_after_release_is_asked_for_again(teacher, assignment):
    essay = write(assignment, "Hello.", 12)
    Release.objects.create(essay=essay, value=12)
    reply = teacher.post(essay.get_absolute_url(), {"comment": "Hm."}, follow=True)
    assert "is taken away. They still see the one that you released." in reply.text
    shown = teacher.get(address("assignment", assignment)).context
    counts = shown["progress"]
    assert (shown["queue"], counts["to_mark"], counts["to_release"]) == ([essay], 1, 0)


@pytest.mark.parametrize(("typed", "stored"), [("12,5", [12.5]), ("0", [0]), ("1,000", [])])
def test_a_decimal_comma_is_read_unless_it_could_mark_thousands(teacher, assignment, typed, stored):
    Scale.objects.update(maximum=1000, step=0.5)
    teacher.post(write(assignment, "Hello.").get_absolute_url(), {"mark_value": typed})
    assert [mark.value for mark in Mark.objects.all()] == stored


@pytest.mark.parametrize(
    "typed",
    [{"comment": "a\0"}, {"comment": "a" * 10_001}, {"mark_value": "1e999"}, {"mark_value": "\0"}],
)
def test_bad_input_saves_nothing(teacher, assignment, typed):
    url = write(assignment, "Hello.").get_absolute_url()
    assert soup(teacher.post(url, {"mark_value": 3, "comment": "Fine."} | typed)).select(".bad")
    assert (Mark.objects.count(), Comment.objects.count()) == (0, 0)


def test_a_second_tab_is_told_of_the_first_before_it_replaces_it(teacher, assignment):
    url = write(assignment, "Hello.").get_absolute_url()
    opened = fields(teacher.get(url), "#mark")
    for _ in range(2):  # A double click is no clash.
        assert teacher.post(url, opened | {"mark_value": 14, "comment": "Hers"}).status_code == 302
    clash = teacher.post(url, opened | {"mark_value": 8, "comment": "His"})
    assert "the mark 14 and the comment “Hers”" in words(clash, "#mark")
    assert Mark.objects.get().value == 14
    teacher.post(url, fields(clash, "#mark"))
    assert (Mark.objects.get().value, Comment.objects.get().text) == (8, "His")


@pytest.mark.parametrize("in_admin", [False, True])
def test_a_mark_typed_for_an_earlier_text_waits_until_the_new_one_is_seen(
    teacher, staff, assignment, in_admin
):
    essay = write(assignment, "Hello.")
    client, url, form = teacher, essay.get_absolute_url(), "#mark"
    if in_admin:
        client, url = signed_in(staff), f"/admin/essays/essay/{essay.pk}/change/"
        form = "#essay_form"
    seen = fields(client.get(url), form)["seen"]
    resubmit(essay)
    refused = client.post(url, {"seen": seen, "mark_value": 14, "comment": "Nice."})
    assert all(text in refused.text for text in ("new version", "Quite another text."))
    assert not Mark.objects.exists()
    kept = fields(refused, form)
    client.post(url, {name: kept[name] for name in ("seen", "mark_value", "comment")})
    assert (Mark.objects.get().value, Comment.objects.get().text) == (14, "Nice.")


def test_the_operations_refuse_a_text_that_was_replaced_after_it_was_read(assignment):
    essay = write(assignment, "Hello.")
    resubmit(essay)
    for operation, given in [(set_mark, 3), (set_comment, "Nice.")]:
        with pytest.raises(ValidationError, match="new version"):
            operation(essay, given, None)


def test_an_lms_comments_and_can_name_the_version_that_it_read(api, assignment):
    essay = write(assignment, "Hello.")
    url = f"{API}/essays/{essay.pk}/mark/"
    resubmit(essay)
    assert "new version" in api.put(url, {"mark": 3, "version": 1}).json()["version"][0]
    api.put(url, {"mark": 4, "version": 2})
    api.put(url, {"comment": "Nice."})
    found = read(api, essay)
    assert [found[name] for name in ("mark", "comment", "version", "release")] == [
        *(4, "Nice.", 2, None)
    ]


def test_the_page_explains_a_mean_and_coherence(teacher, assignment):
    assignment.scale.criteria = ["Grammar", "Range"]
    assignment.scale.save()
    essay = write(assignment, "Hello.")
    StoredAppraisal.objects.create(essay=essay, coherence=0.44)
    page = teacher.get(essay.get_absolute_url())
    assert "may fall between steps" in words(page, "#mark")
    assert all(text in words(page, "#coherence") for text in ("not a mark", "No sentence stands"))
