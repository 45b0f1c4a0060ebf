from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from lms.access import course_for, instructed_course
from lms.imports import pages, uploads
from lms.imports.rosters import Roster
from lms.pages import user_of


@login_required
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    form = pages.UploadForm(request, Roster, "List of the class", ".csv,.tsv,.txt,.xlsx")
    if upload := form.receive(course):
        return redirect("roster-preview", slug, upload.pk)
    waiting = uploads.waiting(course, user_of(request)).only("name", "course", "user")
    context = {"course": course, "form": form, "waiting": waiting}
    return render(request, "lms/imports/roster.html", context)


@login_required
def roster_preview(request: HttpRequest, slug: str, upload_id: int) -> HttpResponseBase:
    course = instructed_course(request, slug)
    back, done = reverse("roster-import", args=[slug]), reverse("learners", args=[slug])
    upload = uploads.waiting(course, user_of(request)).filter(pk=upload_id).first()
    if upload is None:
        return pages.gone(request, done)
    context = {"back": back, "done": done, "origin": "Import a class list"}
    return pages.preview(request, upload, Roster, context)
