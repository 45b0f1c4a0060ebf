from copy import copy

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from essays.marking.stages import progress
from essays.models import Assignment
from essays.models.writing import GroupDates
from essays.pages import frame, taught_assignment
from essays.writing.assignments import delete_assignment
from essays.writing.forms.assignments import AssignmentForm
from essays.writing.forms.scales import ScaleForm
from essays.writing.scales import own_scales
from essays.writing.views.shared import saves, warn_if_past_due
from lms.access import course_for, may_change, taught_course
from lms.cohorts import Cohort
from lms.pages import posted, refusals_told
from lms.paging import page_of


@require_safe
@login_required
def index(request: HttpRequest, slug: str) -> HttpResponse:
    course = taught_course(request, slug)
    cohort = Cohort.of(request, course)
    page = page_of(request, course.assignments.select_related("scale").order_by("-pk"))
    shown, size = list(page), cohort.learners.count()
    counts = progress(cohort, shown)
    dated = GroupDates.objects.filter(assignment__in=shown, due_at__isnull=False)
    if cohort.group:
        dated = dated.filter(group=cohort.group)
    of_groups = dict(dated.values_list("assignment", "due_at"))
    rows = [
        {
            "assignment": each,
            "due_at": of_groups.get(each.pk, each.due_at) if cohort.group else each.due_at,
            "varies": each.pk in of_groups and not cohort.group,
            "counts": counts.get(each.pk, {"handed_in": 0, "marked": 0, "released": 0}),
        }
        for each in shown
    ]
    context = {"course": course, "cohort": cohort, "page": page, "rows": rows, "size": size}
    context["may_change"] = may_change(request, course)
    return render(request, "essays/writing/assignments.html", context)


@login_required
def new(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    form = AssignmentForm(posted(request), Assignment(course=course, is_written_here=True))
    if saves(form):
        messages.success(request, f"“{form.assignment}” is set.")
        warn_if_past_due(request, form.assignment)
        return redirect("assignments", slug)
    context = {"course": course, "form": form, "may_change": may_change(request, course)}
    return render(request, "essays/writing/new.html", context)


@login_required
def edit(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    form = AssignmentForm(posted(request), copy(assignment))  # The heading shows what is stored.
    if saves(form):
        messages.success(request, "Your changes are saved.")
        if {"due_at", "accepts_late", "is_written_here"} & {*form.changed_data}:
            warn_if_past_due(request, form.assignment)
        return redirect(request.get_full_path())
    owns_scale = own_scales(assignment.course).filter(pk=assignment.scale_id).exists()
    context = frame(request, assignment) | {"form": form, "owns_scale": owns_scale}
    return render(request, "essays/writing/edit.html", context)


@login_required
def edit_scale(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    scale = get_object_or_404(own_scales(assignment.course), pk=assignment.scale_id)
    form = ScaleForm(posted(request), scale)
    if saves(form):
        messages.success(request, "The scale is saved.")
        return redirect("assignment-edit", slug, assignment_slug)
    context = frame(request, assignment) | {"form": form, "uses": scale.assignments.count()}
    return render(request, "essays/writing/scale.html", context)


@login_required
def delete(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    if request.method == "POST":
        with refusals_told(request):
            delete_assignment(assignment)
            messages.success(request, f"“{assignment}” is deleted.")
            return redirect("assignments", slug)
        return redirect("assignment-edit", slug, assignment_slug)
    writers = assignment.drafts.order_by().values("learner").distinct().count()
    context = frame(request, assignment) | {"writers": writers}
    return render(request, "essays/writing/delete.html", context)
