"""The page where a learner reads, and those that show a teacher what learners will get."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from comprehension.predictions import usable_version
from comprehension.reading import forecasts, pages
from comprehension.reading.difficulty import summary_of
from comprehension.reading.display import laid_out, meaning_of, paragraphs
from lms.access import own_enrolment, taught_course
from lms.cohorts import Cohort
from lms.paging import page_of


class _ClickForm(forms.Form):
    word = forms.RegexField(r"^[0-9]{1,4}-[0-9]{1,4}\Z", required=False)


@require_http_methods(["GET"])
@never_cache
@login_required
def read(request: HttpRequest, slug: str, text_id: int) -> HttpResponse:
    learner = own_enrolment(request, slug)
    text = get_object_or_404(learner.course.texts, pk=text_id, is_published=True)
    if not (all_pages := pages.pages_of(text)):
        messages.info(request, "This text has no sentences yet.")
        return redirect("home")
    page = page_of(request, all_pages, size=1)
    if "page" not in request.GET:
        page = page.paginator.page(pages.bookmark(learner, text, len(all_pages)))
    sentences = list(text.sentences.filter(pk__in=page[0]))
    try:
        reading = pages.open_page(learner, text, page.number, sentences)
    except IntegrityError as error:  # The text was deleted while its page was being mixed.
        raise Http404 from error
    context = {
        "course": learner.course,
        "text": text,
        "page": page,
        "reading": reading,
        "paragraphs": paragraphs(reading, sentences),
    }
    return render(request, "comprehension/reading/read.html", context)


@require_POST
@login_required
def click_or_finish(request: HttpRequest, slug: str, reading_id: int) -> HttpResponse:
    readings = own_enrolment(request, slug).readings.select_related("text")
    reading = get_object_or_404(readings, pk=reading_id, text__is_published=True)
    address, form = reverse("read", args=[slug, reading.text_id]), _ClickForm(request.POST)
    if form.is_valid() and not form.cleaned_data["word"]:
        pages.finish(reading)
        if reading.page < len(pages.pages_of(reading.text)):
            return redirect(f"{address}?page={reading.page + 1}")
        messages.success(request, f"You have read “{reading.text}” to the end.")
        return redirect("home")
    try:
        place, token = map(int, form.cleaned_data.get("word", "").split("-"))
        meaning = meaning_of(*pages.reveal(reading, place, token))
    except (ValidationError, ValueError):
        messages.info(request, "Your teacher has changed this page. Here it is afresh.")
    else:
        if not request.accepts("text/html"):
            return JsonResponse({"meaning": meaning})
    if not request.accepts("text/html"):
        return JsonResponse({}, status=409)
    return redirect(f"{address}?page={reading.page}")


@require_http_methods(["GET"])
@login_required
def preview(request: HttpRequest, slug: str, text_id: int) -> HttpResponse:
    course = taught_course(request, slug)
    text = get_object_or_404(course.texts, pk=text_id)
    learners = Cohort(course).with_trials.learners.only(
        "course", "name", "external_id", "told_apart_by"
    )
    by_id, chosen = {each.external_id: each for each in learners}, request.GET.get("learner")
    if chosen and chosen not in by_id:
        raise Http404
    learner = by_id[chosen] if chosen else None
    context: dict[str, object] = {
        "course": course,
        "text": text,
        "learners": learners,
        "learner": learner,
    }
    if all_pages := pages.pages_of(text):
        page = page_of(request, all_pages, size=1)
        sentences = list(text.sentences.filter(pk__in=page[0]))
        plan = pages.preview(learner, text, sentences)
        passage = laid_out(sentences, plan.kept, is_told=lambda _: True)
        context |= {"page": page, "plan": plan, "paragraphs": passage}
    return render(request, "comprehension/reading/preview.html", context)


@require_http_methods(["GET"])
@login_required
def difficulty(request: HttpRequest, slug: str, text_id: int) -> HttpResponse:
    course = taught_course(request, slug)
    text, cohort = get_object_or_404(course.texts, pk=text_id), Cohort.of(request, course)
    sample = forecasts.sample_of(text)
    rows = text.forecasts.filter(cohort.includes()).order_by("understood", "pk")
    context = {
        "course": course,
        "cohort": cohort,
        "text": text,
        "sample": sample,
        "is_sampled": len(sample) == forecasts.MOST_SENTENCES,
        "job": forecasts.refresh(text, sample) if sample else None,
        "summary": summary_of(text, rows) if sample else None,
        "version": usable_version(course),
        "page": page_of(request, rows.select_related("learner__course")),
    }
    return render(request, "comprehension/reading/difficulty.html", context)
