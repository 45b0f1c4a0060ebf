"""The learner's page. Whatever a button asks for, the text that came with it is saved first."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from essays.writing import drafts
from essays.writing.forms.essays import EditorForm
from essays.writing.handing_in import Original, versions_of
from essays.writing.lengths import doubt_about_length, length_of, length_wanted
from essays.writing.submitting import read_upload, submit
from essays.writing.tasks import Task
from essays.writing.views.shared import own_task
from lms.documents import MOST_BYTES, SUFFIXES

HANDED_IN = "Your essay is handed in."
_SIGNED_OUT = "You are no longer signed in, so this text is not saved."


@never_cache
def write(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    if not request.user.is_authenticated:
        if request.POST.get("text"):
            return _hand_back(request, _SIGNED_OUT)
        return redirect_to_login(request.path)
    task = own_task(request, slug, assignment_slug)
    if request.method != "POST":
        return _page(request, task)
    if request.POST.get("writer") != _writer(request, task):
        return _hand_back(request, _SIGNED_OUT)
    try:
        saved = _save(request, task) if "text" in request.POST else None
    except ValidationError as refusal:
        return _hand_back(request, refusal.messages[0])
    try:
        if file := request.FILES.get("file"):  # Nobody chooses a file and means to ignore it.
            original = Original(file.name or "", file.read(MOST_BYTES + 1))
            upload = read_upload(task.assignment, task.learner, original)
            return redirect("write-upload", slug, assignment_slug, upload.pk)
        if saved and saved.aside:
            messages.warning(request, "Your essay changed in another tab. Both texts are kept.")
        else:
            _act(request, task)
    except ValidationError as refusal:
        kept = " Your text is kept as a draft." if request.POST.get("text", "").strip() else ""
        messages.error(request, refusal.messages[0] + kept)
    return redirect(request.path)


@require_POST
def autosave(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    task = own_task(request, slug, assignment_slug) if request.user.is_authenticated else None
    if task is None or request.POST.get("writer") != _writer(request, task):
        return JsonResponse({"problem": _SIGNED_OUT}, status=403)
    try:
        saved = _save(request, task)
    except ValidationError as refusal:
        return JsonResponse({"problem": refusal.messages[0]}, status=422)
    text, assignment = request.POST["text"], task.assignment
    told = {"length": length_of(text, assignment), "doubt": doubt_about_length(text, assignment)}
    return JsonResponse(saved._asdict() | told)


def _page(request: HttpRequest, task: Task) -> HttpResponse:
    assignment, learner = task.assignment, task.learner
    text = drafts.current_text(assignment, learner)
    others = assignment.drafts.filter(learner=learner, is_set_aside=True)
    context = {
        "course": learner.course,
        "assignment": assignment,
        "task": task,
        "text": text,
        "base": drafts.digest(text),
        "writer": _writer(request, task),
        "length": length_of(text, assignment),
        "length_wanted": length_wanted(assignment),
        "other_drafts": [(draft, length_of(draft.text, assignment)) for draft in others],
        "upload": assignment.uploads.filter(learner=learner).defer("file", "text").first(),
        "versions": versions_of(task.essay) if task.essay else [],
        "suffixes": ",".join(SUFFIXES),
        "most_bytes": MOST_BYTES,
    }
    return render(request, "essays/writing/write.html", context)


def _act(request: HttpRequest, task: Task) -> None:
    given = _given(request)
    if "hand_in" in request.POST:
        submit(task.assignment, task.learner, request.POST.get("text", ""))
        messages.success(request, HANDED_IN)
    elif "upload" in request.POST:
        raise ValidationError("Choose a file first.")
    elif given["use"]:
        drafts.use_draft(task.assignment, task.learner, given["use"])
    elif given["discard"]:
        drafts.discard_draft(task.assignment, task.learner, given["discard"])
    else:
        messages.success(request, "Your draft is saved.")


def _save(request: HttpRequest, task: Task) -> drafts.Saved:
    if "text" not in request.POST:
        raise ValidationError("The editor sent no text. Reload the page.")
    given, text = _given(request), request.POST["text"]
    return drafts.save_draft(task.assignment, task.learner, text, given["base"], given["aside"])


def _given(request: HttpRequest) -> dict[str, Any]:
    form = EditorForm(request.POST)
    form.full_clean()
    return {name: form.cleaned_data.get(name) for name in form.fields}


def _writer(request: HttpRequest, task: Task) -> str:
    """Names this user's work in the browser, and keeps it from whoever signs in next."""
    return salted_hmac("essay-writer", f"{request.user.pk}:{task.assignment.pk}").hexdigest()


def _hand_back(request: HttpRequest, problem: str) -> HttpResponse:
    """Without script, nothing else holds a text that could not be saved."""
    context = {"problem": problem, "text": request.POST.get("text", "")}
    return render(request, "essays/writing/unsaved.html", context, status=409)
