from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from essays.marking.forms import MarkForm
from essays.marking.marks import lock
from essays.marking.panels import essay_context
from essays.marking.queue import Trail, queue
from essays.models import Essay
from lms.access import course_for, may_change
from lms.cohorts import Cohort
from lms.models import Course
from lms.pages import user_of


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def essay(request: HttpRequest, slug: str, essay_id: int) -> HttpResponse:
    course = course_for(request, slug)
    cohort = Cohort.of(request, course)
    trail = Trail.of(request, cohort)
    if request.method == "POST":
        with transaction.atomic():
            lock(essay_id)  # Before it is read, so the form is checked against what it replaces.
            essay = _fetch(course, essay_id)
            if (form := MarkForm(essay, request.POST)).is_valid():
                form.save_mark(essay, user_of(request))
        if form.is_valid():
            return _go_on(request, essay, form, trail)
    else:
        essay = _fetch(course, essay_id)
        form = MarkForm(essay)
    context = {
        "course": course,
        "cohort": cohort,
        "form": form if may_change(request, course) else None,
        "onward": trail.onward(essay),
        "back": trail.back,
        "left": queue(cohort, essay.assignment).count(),
    }
    return render(request, "essays/marking/essay.html", essay_context(essay) | context)


def _fetch(course: Course, essay_id: int) -> Essay:
    related = "assignment__scale", "assignment__course", "comment", "release"
    essays = Essay.objects.with_results().select_related(*related)
    return get_object_or_404(essays, assignment__course=course, pk=essay_id)


def _go_on(request: HttpRequest, essay: Essay, form: MarkForm, trail: Trail) -> HttpResponse:
    """The essay is as it was before the form was saved."""
    is_released = hasattr(essay, "release")
    if hasattr(essay, "mark") and not form.mark:
        seen = " They still see the one that you released." if is_released else ""
        messages.warning(request, f"The mark for {essay.learner} is taken away.{seen}")
        return redirect(request.get_full_path())
    if not (form.mark or form.changes(essay)):
        messages.info(request, "Type a mark first, or skip this essay.")
        return redirect(request.get_full_path())
    saved = f"The {'mark' if form.mark else 'comment'} for {essay.learner} is saved."
    if is_released and form.changes(essay):
        saved += " They see the change once you release it."
    if onward := trail.onward(essay):
        messages.success(request, f"{saved} Here is the next one to mark.")
        return redirect(onward)
    left = queue(trail.cohort, essay.assignment).count()
    end = f"That is the end of the queue, with {left} left unmarked."
    messages.success(request, f"{saved} {end if left else 'Nothing is left to mark.'}")
    return redirect(essay.assignment.get_absolute_url() + trail.cohort.query)
