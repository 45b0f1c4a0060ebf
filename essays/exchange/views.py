from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from essays.exchange.past_essays import PastEssays
from essays.exchange.registration import READ_JOB
from essays.exchange.returns import Returns
from essays.exchange.submissions import Submissions
from essays.models import Release
from essays.pages import frame, taught_assignment
from lms.access import instructed_course
from lms.imports import pages, uploads
from lms.imports.plans import Importer
from lms.models import Job
from lms.pages import user_of

_IMPORTERS: dict[str, type[Importer[Any]]] = {
    each.kind: each for each in (Submissions, PastEssays, Returns)
}


@login_required
def files(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    course = assignment.course
    forms = {
        "submissions": pages.UploadForm(request, Submissions, "Zip of submissions", ".zip"),
        "marked": pages.UploadForm(request, PastEssays, "Table of essays", ".csv,.tsv,.txt,.xlsx"),
        "gradebook": pages.UploadForm(request, Returns, "Worksheet or gradebook", ".csv"),
    }
    for form in forms.values():
        if upload := form.receive(course, assignment.pk):
            return redirect("assignment-preview", slug, assignment_slug, upload.pk)
    waiting = uploads.waiting(course, user_of(request), assignment.pk)
    context = frame(request, assignment) | {
        "forms": forms,
        "waiting": waiting.defer("extracted"),
        "released": Release.objects.filter(essay__assignment=assignment).count(),
    }
    return render(request, "essays/exchange/files.html", context)


@login_required
def preview(
    request: HttpRequest, slug: str, assignment_slug: str, upload_id: int
) -> HttpResponseBase:
    course = instructed_course(request, slug)
    assignment = get_object_or_404(course.assignments, slug=assignment_slug)
    back = reverse("assignment-files", args=[slug, assignment_slug])
    waiting = uploads.waiting(course, user_of(request), assignment.pk)
    if (upload := waiting.filter(pk=upload_id).first()) is None:
        return pages.gone(request, back)
    context: dict[str, Any] = {
        "back": back,
        "done": assignment.get_absolute_url(),
        "origin": assignment,
    }
    if upload.kind == Submissions.kind and upload.extracted is None:
        job = context["job"] = Job.objects.filter(kind=READ_JOB, part=upload.pk).first()
        if job and job.state == Job.State.SUCCEEDED:  # It ended between the two queries.
            return redirect(request.path)
    return pages.preview(request, upload, _IMPORTERS[upload.kind], context)
