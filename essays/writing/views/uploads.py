from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from essays.writing.lengths import length_of
from essays.writing.submitting import edit_upload, submit_upload
from essays.writing.views.editor import HANDED_IN
from essays.writing.views.shared import own_task


@never_cache
@login_required
def check(request: HttpRequest, slug: str, assignment_slug: str, upload_id: int) -> HttpResponse:
    task = own_task(request, slug, assignment_slug)
    upload = task.assignment.uploads.filter(learner=task.learner, pk=upload_id).first()
    if upload is None:
        messages.info(request, "That file is no longer waiting. This is how your essay stands.")
    elif request.method != "POST":
        context = {"course": task.learner.course, "task": task, "upload": upload}
        context |= {
            "assignment": task.assignment,
            "length": length_of(upload.text, task.assignment),
        }
        return render(request, "essays/writing/upload.html", context)
    elif "hand_in" in request.POST:
        try:
            submit_upload(upload)
            messages.success(request, HANDED_IN)
        except ValidationError as refusal:
            edit_upload(upload)
            messages.error(request, f"{refusal.messages[0]} Your text is kept as a draft.")
    elif "edit" in request.POST:
        edit_upload(upload)
    else:
        upload.delete()
    return redirect("write", slug, assignment_slug)
