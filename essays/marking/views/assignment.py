from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from essays.marking.activity import model_context
from essays.marking.queue import queue
from essays.marking.stages import STAGE, essays_of, progress
from essays.pages import frame, taught_assignment
from essays.ranking import places, results_at
from lms.paging import page_of

_QUEUE_SHOWN = 5


@require_safe
@login_required
def assignment(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    context = frame(request, assignment)
    cohort = context["cohort"]
    essays = essays_of(cohort, assignment)
    page = page_of(request, places(essays, assignment.scale))
    staged = essays.select_related("release").annotate(stage=STAGE)
    learners_link = reverse("write", args=[slug, assignment.slug])
    context |= {
        "class_size": cohort.learners.count(),
        "progress": progress(cohort, [assignment]).get(assignment.pk),
        "queue": list(queue(cohort, assignment).defer("text")[:_QUEUE_SHOWN]),
        "page": page,
        "ranking": results_at(page, staged),
        "trials": staged.filter(learner__in=cohort.trial_ids)
        .select_related("learner")
        .defer("text"),
        "has_ranges": any(place.ranked_by in ("mark", "score") for place in page),
        "learners_link": request.build_absolute_uri(learners_link),
    }
    return render(request, "essays/marking/assignment.html", context | model_context(assignment))
