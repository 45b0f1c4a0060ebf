from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from essays.marking.forms import MarkForm
from essays.marking.panels import essay_context
from essays.models import Essay
from essays.ranking import next_to_mark
from lms.access import instructed_course, taught_course
from lms.models import Course


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def essay(request: Any, slug: str, essay_id: int) -> HttpResponse:
    is_marking = request.method == "POST"
    course = (instructed_course if is_marking else taught_course)(request, slug)
    essays = Essay.objects.with_results().select_related("assignment__scale", "assignment__course")
    essay = get_object_or_404(essays, assignment__course=course, pk=essay_id)
    form = MarkForm(essay, request.POST if is_marking else None)
    if not form.is_valid():
        may_mark = Course.objects.instructed_by(request.user).contains(course)
        context = essay_context(essay) | {"course": course, "form": form if may_mark else None}
        return render(request, "essays/essay.html", context)
    form.save_mark(essay, request.user)
    if not any(form.cleaned_data.values()):
        messages.info(request, "This essay has no mark.")
        return redirect(essay)
    following = next_to_mark(essay.assignment)
    onwards = "Here is the next one to mark." if following else "Every essay now has a mark."
    messages.success(request, f"The mark for {essay.learner} is saved. {onwards}")
    return redirect(following or essay.assignment)
