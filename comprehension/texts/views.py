"""The pages for a course's texts."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from comprehension.models import Hit, Text
from comprehension.texts import editions, review, shelf
from comprehension.texts.forms import TableForm, TextForm, TwoTextsForm
from lms.access import course_for, instructed_course, may_change, taught_course
from lms.models import Course
from lms.pages import posted, refusals_told
from lms.paging import page_of


@require_safe
@login_required
def texts(request: HttpRequest, slug: str) -> HttpResponse:
    course = taught_course(request, slug)
    return render_page(request, "list", course, {"page": page_of(request, review.texts_of(course))})


@require_http_methods(["GET", "POST"])
@login_required
def new(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    is_table = request.GET.get("as") == "table"
    form = (TableForm if is_table else TwoTextsForm)(course, posted(request), request.FILES or None)
    if not form.is_valid():
        return render_page(request, "new", course, {"form": form, "is_table": is_table})
    with transaction.atomic():
        outcomes = [shelf.add(course, *each) for each in form.texts.items()]
    if known := [f"“{text}”" for text, is_new in outcomes if not is_new]:
        messages.info(request, f"Already in this course, and left unchanged: {', '.join(known)}.")
    return redirect(outcomes[0][0]) if len(outcomes) == 1 else redirect("texts", slug)


@require_http_methods(["GET", "POST"])
@login_required
def text(request: HttpRequest, slug: str, text_id: int) -> HttpResponse:
    course = course_for(request, slug)
    text = get_object_or_404(course.texts, pk=text_id)
    # On a copy, since a form writes even what it refuses to its instance.
    form = TextForm(
        posted(request), instance=Text(pk=text.pk, title=text.title, target=text.target)
    )
    if form.is_valid():
        shelf.change(text, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect(text)

    sentences, only_doubtful = text.sentences.all(), request.GET.get("show") == "doubtful"
    doubtful = sentences.filter(review.needing_a_look())
    page = page_of(request, review.with_report_counts(doubtful if only_doubtful else sentences))
    numbers = {pk: n for n, pk in enumerate(sentences.values_list("pk", flat=True), 1)}
    context = {
        "text": text,
        "form": form,
        "page": page,
        "lines": [review.Line(numbers[sentence.pk], sentence) for sentence in list(page)],
        "only_doubtful": only_doubtful,
        "doubtful": doubtful.count(),
        "is_played": Hit.objects.filter(sentence__text=text).exists(),
        "counts": review.counts(text),
        "is_asking": "publish" in request.GET and not text.is_published,
        "undrafted": review.drafting_failure(text),
        **review.work_on(text),
    }
    return render_page(request, "text", course, context)


@require_POST
@login_required
def change(request: HttpRequest, slug: str, text_id: int) -> HttpResponse:
    text = get_object_or_404(instructed_course(request, slug).texts, pk=text_id)
    with refusals_told(request):
        match request.POST.get("do"):
            case "publish" | "publish anyway" as action:
                if not shelf.publish(text, anyway=action != "publish"):
                    return redirect(f"{text.get_absolute_url()}?publish")
                messages.success(request, "Published. Your class can now play and read it.")
            case "withdraw":
                shelf.withdraw(text)
                messages.success(request, "Withdrawn. Learners keep the points that they have won.")
            case "link":
                shelf.link_the_rest(text)
            case "rescore":
                editions.request_rescoring(text.course)
            case "checked":
                shelf.mark_checked(text)
            case "delete":
                shelf.delete(text)
                messages.success(request, f"“{text}” is deleted.")
                return redirect("texts", slug)
    return redirect("text", slug, text_id)


def render_page(
    request: HttpRequest, name: str, course: Course, context: dict[str, Any]
) -> HttpResponse:
    """A post that gets a page back was refused."""
    context |= {"course": course, "may_change": may_change(request, course)}
    status = 400 if request.method == "POST" else 200
    return render(request, f"comprehension/texts/{name}.html", context, status=status)
