"""The upload form and the preview, which every kind of import shares."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from lms.imports import uploads
from lms.imports.directory import Known
from lms.imports.matching import NEW, Grounds
from lms.imports.plans import LEAVE_OUT, Importer, Item, Plan, State
from lms.models import Course
from lms.models.imports import Upload
from lms.pages import posted, refusals_told, user_of
from lms.paging import page_of

ImporterFor = Callable[[Upload], Importer[Any]]
_MOST_CANDIDATES = 8


class UploadForm(forms.Form):
    file = forms.FileField(max_length=255)

    def __init__(
        self, request: HttpRequest, importer: type[Importer[Any]], label: str, accept: str
    ) -> None:
        is_sent = request.POST.get("kind") == importer.kind
        data, files = (request.POST, request.FILES) if is_sent else (None, None)
        super().__init__(data, files, auto_id=f"{importer.kind}-%s")
        self.importer, self.kind, self.user = importer, importer.kind, user_of(request)
        self.fields["file"].label = label
        self.fields["file"].widget.attrs["accept"] = accept

    def receive(self, course: Course, subject: int = 0) -> Upload | None:
        if self.is_valid():
            file = self.cleaned_data["file"]
            try:
                return uploads.receive(self.importer, course, self.user, file, subject)
            except ValidationError as refusal:
                self.add_error("file", refusal)
        return None


class Line(NamedTuple):
    """An item as the preview draws it."""

    item: Item[Any]
    label: str
    candidates: list[Known]
    alternative: str


def gone(request: HttpRequest, back: str) -> HttpResponse:
    """Most often a double click, or the Back button."""
    messages.info(request, uploads.GONE)
    return redirect(back)


def preview(
    request: HttpRequest,
    upload: Upload,
    importer_for: ImporterFor,
    context: Mapping[str, Any],
) -> HttpResponseBase:
    """`context` says where the teacher goes `back` to, and where they go when it is `done`."""
    context = {"course": upload.course, "upload": upload, **context}
    if "cancel" in request.POST:
        upload.delete()
        return redirect(context["back"])
    if context.get("job"):
        return render(request, "lms/imports/reading.html", context)
    importer = importer_for(upload)
    try:
        plan = importer.plan()
    except ValidationError as refusal:  # It was usable when it came, but the course has changed.
        messages.error(request, " ".join(refusal.messages))
        return redirect(context["back"])
    form = _options_form(request, plan, upload)
    if form.is_valid():
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        with refusals_told(request):
            # While the plan waits, sending the form confirms what it proposed.
            confirmed = {name: form.cleaned_data[name] for name in plan.options if plan.waits_for}
            uploads.answer(upload, _answers(request, plan, importer), confirmed | changed)
            if "apply" in request.POST:
                outcome = uploads.apply(upload, importer_for, request.POST["apply"])
                if isinstance(outcome, FileResponse):
                    return outcome
                messages.success(request, outcome)
                return redirect(context["done"])
        return redirect(request.path)
    context |= {"importer": importer, "plan": plan}
    if "item" in request.GET:
        return _choose(request, plan, importer, context)
    return render(
        request, "lms/imports/preview.html", context | _listing(request, plan, importer, form)
    )


def _options_form(request: HttpRequest, plan: Plan[Any], upload: Upload) -> forms.Form:
    form = forms.Form(posted(request), initial=upload.options, label_suffix="")
    if not form.is_bound or "options" in request.POST:  # The page for one item sends none.
        form.fields.update(plan.columns | plan.options)
    return form


def _answers(request: HttpRequest, plan: Plan[Any], importer: Importer[Any]) -> dict[str, str]:
    allowed = {"", LEAVE_OUT, *map(str, importer.directory.learners)}
    allowed |= {NEW} if importer.newcomer else set()
    answers = {}
    for item in plan.items:
        who, which = f"who-{item.key}", f"which-{item.key}"
        if request.POST.get(which) in item.alternatives:
            answers[which] = request.POST.get(which, "")
        if request.POST.get(who) in allowed:
            answers[who] = request.POST.get(who, "")
        elif request.POST.get("all") == LEAVE_OUT and item.blocks and which not in answers:
            answers[who] = LEAVE_OUT
        elif request.POST.get("all") == NEW and NEW in allowed and _is_unknown(item):
            answers[who] = NEW
    return answers


def _listing(
    request: HttpRequest, plan: Plan[Any], importer: Importer[Any], form: forms.Form
) -> dict[str, Any]:
    counts = Counter(item.state for item in plan.items)
    shown = [state for state in State if state == request.GET.get("show")] or list(State)
    page = page_of(request, [item for state in shown for item in plan.items if item.state == state])
    answers = importer.upload.answers
    lines = [
        Line(
            item,
            importer.labels[item.state],
            _candidates(item, importer),
            answers.get(f"which-{item.key}", ""),
        )
        for item in page
    ]
    return {
        "form": form,
        "column_fields": [form[name] for name in plan.columns],
        "option_fields": [form[name] for name in plan.options],
        "counts": [
            (state, importer.labels[state], counts[state]) for state in State if counts[state]
        ],
        "blocking": counts[State.PROBLEM] + counts[State.QUESTION],
        "has_choices": any(item.state == State.QUESTION or item.alternatives for item in page),
        "unknown": sum(map(_is_unknown, plan.items)) if importer.newcomer else 0,
        "changes_nothing": not counts[State.ADD] and not counts[State.CHANGE],
        "page": page,
        "lines": lines,
    }


def _candidates(item: Item[Any], importer: Importer[Any]) -> list[Known]:
    if not item.match or not item.match.doubt:
        return []
    likely = item.match.candidates or importer.directory.resembling(item.match.person.name)[:3]
    return likely[:_MOST_CANDIDATES]


def _is_unknown(item: Item[Any]) -> bool:
    found = item.match
    return bool(found and found.doubt and not found.candidates and found.grounds != Grounds.CHOSEN)


def _choose(
    request: HttpRequest, plan: Plan[Any], importer: Importer[Any], context: dict[str, Any]
) -> HttpResponseBase:
    """The whole class is offered for one item at a time, which keeps the preview small."""
    item = next((item for item in plan.items if item.key == request.GET["item"]), None)
    if item is None:
        raise Http404
    context |= {"item": item, "learners": importer.directory.learners.values()}
    return render(request, "lms/imports/choose.html", context)
