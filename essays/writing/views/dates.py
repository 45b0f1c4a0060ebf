from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from essays.models import Assignment
from essays.pages import frame, taught_assignment
from essays.writing.dates import Timetable
from essays.writing.forms.dates import DatesForm, ExtensionForm
from essays.writing.views.shared import saves, warn_if_past_due
from lms.cohorts import Cohort
from lms.pages import posted
from lms.paging import page_of


@login_required
def dates(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    context = frame(request, assignment)
    cohort = context["cohort"]
    context |= _learners(request, assignment, cohort)  # Before a refused form alters the dates.
    extends = "learner" in request.POST
    form = DatesForm(None if extends else posted(request), assignment)
    extension = ExtensionForm(
        posted(request) if extends else None, assignment, cohort, request.GET.get("extend", "")
    )
    if saves(form):
        messages.success(request, "The dates are saved.")
        warn_if_past_due(request, assignment)
    elif saves(extension):
        given = extension.cleaned_data
        outcome = "has an extension" if given["due_at"] else "no longer has an extension"
        messages.success(request, f"{given['learner']} {outcome}.")
        if given["due_at"] and given["due_at"] < timezone.now():
            messages.warning(request, "Their new due date has already passed.")
    else:
        context |= {"form": form, "extension": extension}
        return render(request, "essays/writing/dates.html", context)
    return redirect(request.path + cohort.query)


def _learners(request: HttpRequest, assignment: Assignment, cohort: Cohort) -> dict[str, Any]:
    essays, extensions, everyone = assignment.essays, assignment.extensions, cohort.learners
    late = essays.filter(is_late=True)
    lists = {
        "missing": ("Not handed in", everyone.exclude(pk__in=essays.values("learner"))),
        "late": ("Handed in late", everyone.filter(pk__in=late.values("learner"))),
        "extended": (
            "With an extension",
            cohort.with_trials.learners.filter(pk__in=extensions.values("learner")),
        ),
    }
    shown = wanted if (wanted := request.GET.get("show", "")) in lists else "missing"
    page = page_of(request, lists[shown][1])
    on_page = {"learner__in": list(page)}
    handed_in = {essay.learner_id: essay for essay in essays.filter(**on_page).defer("text")}
    extended = set(extensions.filter(**on_page).values_list("learner", flat=True))
    drafting = set(assignment.drafts.filter(**on_page).values_list("learner", flat=True))
    timetable = Timetable([assignment])
    rows = [
        {
            "learner": learner,
            "dates": timetable.dates(assignment, learner.pk),
            "essay": handed_in.get(learner.pk),
            "has_extension": learner.pk in extended,
            "has_draft": learner.pk in drafting,
        }
        for learner in page
    ]
    tabs = [(key, title, learners.count()) for key, (title, learners) in lists.items()]
    return {"lists": tabs, "shown": shown, "page": page, "rows": rows, "size": everyone.count()}
