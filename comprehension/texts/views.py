"""The pages for a course's texts."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from comprehension.models import Hit, Text
from comprehension.models.texts import Doubt
from comprehension.texts import editions, review, shelf
from comprehension.texts.forms import TableForm, TextForm, TwoTextsForm
from lms.access import course_for, instructed_course, taught_course
from lms.paging import page_of


@require_safe
@login_required
def texts(request: HttpRequest, slug: str) -> HttpResponse:
    course = taught_course(request, slug)
    context = {"course": course, "page": page_of(request, review.texts_of(course))}
    return render(request, "comprehension/texts/list.html", context)


@require_http_methods(["GET", "POST"])
@login_required
def new(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    is_table = request.GET.get("as") == "table"
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = (TableForm if is_table else TwoTextsForm)(course, *posted)
    if not form.is_valid():
        context = {"course": course, "form": form, "is_table": is_table}
        status = 400 if posted else 200
        return render(request, "comprehension/texts/new.html", context, status=status)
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
    posted = request.POST if request.method == "POST" else None
    # On a copy, since a form writes even what it refuses to its instance.
    form = TextForm(posted, instance=Text(pk=text.pk, title=text.title, target=text.target))
    if form.is_valid():
        course.texts.filter(pk=text.pk).update(**form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect(text)

    sentences, only_doubtful = text.sentences.all(), request.GET.get("show") == "doubtful"
    doubtful = sentences.filter(review.needing_a_look())
    page = page_of(request, review.with_report_counts(doubtful if only_doubtful else sentences))
    numbers = {pk: n for n, pk in enumerate(sentences.values_list("pk", flat=True), 1)}
    context = {
        "course": course,
        "text": text,
        "form": form,
        "page": page,
        "lines": [review.Line(numbers[sentence.pk], sentence) for sentence in list(page)],
        "only_doubtful": only_doubtful,
        "doubtful": doubtful.count(),
        "is_played": Hit.objects.filter(sentence__text=text).exists(),
        "counts": sentences.aggregate(
            all=Count("pk"),
            doubted=Count("pk", ~Q(doubt="")),
            drafted=Count("pk", Q(doubt=Doubt.DRAFTED)),
            untranslated=Count("pk", Q(english="", awaits_links=False)),
            unlinked=Count("pk", Q(links="", awaits_links=False) & ~Q(english="")),
        ),
        **review.work_on(text),
    }
    status = 400 if form.errors else 200
    return render(request, "comprehension/texts/text.html", context, status=status)


@require_POST
@login_required
def change(request: HttpRequest, slug: str, text_id: int) -> HttpResponse:
    text = get_object_or_404(instructed_course(request, slug).texts, pk=text_id)
    try:
        match request.POST.get("do"):
            case "publish":
                shelf.publish(text)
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
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
    return redirect("text", slug, text_id)
