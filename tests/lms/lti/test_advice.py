"""Whoever comes from an LMS has no password, so nothing should send them to sign in."""

from tests.essays.writing.pages import change
from tests.helpers import signed_in


def test_a_teacher_is_told_that_the_class_comes_through_the_lms(context, instructor, assignment):
    change(assignment, is_written_here=True)
    teacher = signed_in(instructor)
    assert "They come from your LMS" in teacher.get("/courses/german/").text
    page = teacher.get(assignment.get_absolute_url()).text
    assert "open this essay from your LMS" in page
    assert "send them its link" not in page
