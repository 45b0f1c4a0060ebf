"""The pages that confirm a swap or a removal."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from essays.pages import frame
from essays.writing import reassigning
from essays.writing.handing_in import versions_of
from essays.writing.views.shared import essays_in
from lms.access import course_for
from lms.pages import refusals_told, user_of


@login_required
def swap(request: HttpRequest, slug: str, essay_id: int, other_id: int) -> HttpResponse:
    essays = essays_in(course_for(request, slug))
    essay = get_object_or_404(essays, pk=essay_id)
    rivals = essays.filter(assignment=essay.assignment).exclude(pk=essay.pk)
    other = get_object_or_404(rivals, pk=other_id)
    context = frame(request, essay.assignment)
    if request.method != "POST":
        context |= {"essay": essay, "other": other, "seen": reassigning.stamp_of(essay, other)}
        context["moves"] = [(essay, other.learner), (other, essay.learner)]
        return render(request, "essays/writing/swap.html", context)
    with refusals_told(request):
        moved = reassigning.swap(essay, other, request.POST.get("seen", ""), user_of(request))
        messages.success(request, f"The essays are swapped. This one belongs to {other.learner}.")
        if moved.leaves_own_essay:
            messages.info(request, "What a learner handed in themselves stays in their versions.")
        if moved.undid_release:
            messages.warning(request, "Neither mark is released now. Check, then release them.")
    return redirect(essay.get_absolute_url() + context["cohort"].query)


@login_required
def remove(request: HttpRequest, slug: str, essay_id: int) -> HttpResponse:
    essay = essays_in(course_for(request, slug)).filter(pk=essay_id).first()
    if essay is None:
        if request.method != "POST":
            raise Http404
        messages.info(request, "That essay has already been removed.")
        return redirect("assignments", slug)
    context = frame(request, essay.assignment)
    if request.method != "POST":
        latest, *earlier = versions_of(essay)
        context |= {"essay": essay, "earlier": earlier, "seen": reassigning.stamp_of(essay)}
        context["is_own"] = reassigning.is_by(latest, essay.learner)
        return render(request, "essays/writing/remove.html", context)
    with refusals_told(request):
        left = reassigning.remove(essay, request.POST.get("seen", ""), user_of(request))
        state = "has their earlier version back" if left else "now has none here"
        messages.success(request, f"The essay is removed. {essay.learner} {state}.")
    return redirect(essay.assignment.get_absolute_url() + context["cohort"].query)
