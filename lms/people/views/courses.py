from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lms.access import course_for
from lms.languages import LANGUAGE_NAMES
from lms.pages import posted, refusals_shown_on, user_of
from lms.people.courses import (
    change_course,
    language_is_fixed,
    may_start_courses,
    start_course,
)
from lms.people.forms import CourseForm
from lms.people.views.base import show


@login_required
def new(request: HttpRequest) -> HttpResponse:
    if not may_start_courses(user_of(request)):
        raise PermissionDenied("Only teachers can start a course.")
    form = CourseForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(start_course(user_of(request), **form.cleaned_data))
    return render(request, "lms/people/new_course.html", {"form": form})


@login_required
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    form = CourseForm(posted(request), course=course)
    if form.is_valid():
        with refusals_shown_on(form):
            change_course(course, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect(request.path)
    return show(
        request,
        "settings",
        course,
        form=form,
        language_is_fixed=language_is_fixed(course),
        language=LANGUAGE_NAMES.get(course.language, course.language),
        teachers=course.instructors.order_by("username"),
    )
