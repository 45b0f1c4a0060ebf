"""The page on which a teacher corrects one sentence."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST

from comprehension.engine.prose import as_written
from comprehension.engine.tokens import format_links
from comprehension.models import Hit, Sentence
from comprehension.models.texts import Wording
from comprehension.texts import boundaries, correcting, review, synonyms
from comprehension.texts.forms import JoinForm, SentenceForm, SettleForm, SynonymForm, cleaned
from comprehension.texts.views import render_page
from language.lexicon import words_in
from lms.access import course_for, instructed_course
from lms.languages import language_name
from lms.models import Course
from lms.pages import posted, refusals_told


@require_http_methods(["GET", "POST"])
@login_required
def sentence(request: HttpRequest, slug: str, sentence_id: int) -> HttpResponse:
    course = course_for(request, slug)
    sentence = _fetch(course, sentence_id)
    order = list(sentence.text.sentences.values_list("pk", flat=True))
    place = order.index(sentence.pk)

    form = SentenceForm(posted(request), initial=_form(sentence))
    if form.is_valid():
        reported = _open_reports(sentence)
        try:
            count = _save(sentence, form.cleaned_data, request.POST.get("do") == "relink")
        except ValidationError as refusal:
            # What was typed is kept. So are the links, unless they count another edition's words.
            sentence, data = _fetch(course, sentence_id), request.POST.dict()
            if sentence.wording_in(form.cleaned_data["edition"]) != sentence.wording:
                data |= {name: _form(sentence)[name] for name in ("edition", "links")}
            form = SentenceForm(data)
            form.add_error(None, refusal.messages)
        else:
            outcome = "saved" if count == 1 else f"split into {count}"
            messages.success(request, f"Sentence {place + 1} is {outcome}.")
            _tell_of_settled(request, sentence, reported)
            if request.POST.get("do") != "next":
                return redirect(sentence)
            return redirect(sentence.following() or sentence.text)

    form.fields["foreign"].label = language_name(course.language)
    form.fields["foreign"].widget.attrs["lang"] = course.language
    following = sentence.text.sentences.filter(pk=[*order, 0][place + 1]).first()
    bitext, wrong = sentence.bitext, synonyms.commonest_wrong_guesses(sentence)
    context = {
        "text": sentence.text,
        "sentence": sentence,
        "form": form,
        "number": place + 1,
        "total": len(order),
        "previous": order[place - 1] if place else None,
        "following": following,
        "is_next_played": Hit.objects.filter(sentence=following).exists(),
        "next_line": following and [as_written(side) for side in following.wording[:2]],
        "is_played": sentence.hits.exists(),
        "foreign": [(token, bool(words_in(token))) for token in bitext.foreign],
        "english": [(token, bool(words_in(token))) for token in bitext.english],
        "answers": [
            (box, bitext.foreign[box], reference, bitext.synonyms.get(box, ()), wrong[box])
            for box, reference in bitext.references().items()
        ],
        "complaints": review.complaints(sentence),
        **review.work_on(sentence.text),
    }
    return render_page(request, "sentence", course, context)


@require_POST
@login_required
def change(request: HttpRequest, slug: str, sentence_id: int) -> HttpResponse:
    sentence = _fetch(instructed_course(request, slug), sentence_id)
    with refusals_told(request):
        match request.POST.get("do"):
            case "accept" | "remove" as action:
                given = cleaned(SynonymForm(request.POST))
                operation = synonyms.accept if action == "accept" else synonyms.remove
                reported = _open_reports(sentence)
                count = operation(sentence, given["token"], given["word"])
                messages.success(
                    request,
                    f"“{given['word']}” {'now' if action == 'accept' else 'no longer'} counts for "
                    f"“{sentence.bitext.foreign[given['token']]}”, "
                    f"in {count:,} sentence{pluralize(count)}.",
                )
                _tell_of_settled(request, sentence, reported)
            case "join":
                boundaries.join(sentence, **cleaned(JoinForm(request.POST)))
                messages.success(request, "The two sentences are joined.")
            case "settle":
                correcting.settle_reports(sentence, **cleaned(SettleForm(request.POST)))
                messages.success(request, "Settled.")
            case "delete":
                correcting.delete(sentence)
                messages.success(request, "The sentence is deleted.")
                return redirect(sentence.text)
    return redirect("sentence", slug, sentence_id)


def _fetch(course: Course, sentence_id: int) -> Sentence:
    sentences = Sentence.objects.filter(text__course=course).select_related("text__course")
    return get_object_or_404(sentences, pk=sentence_id)


def _form(sentence: Sentence) -> dict[str, Any]:
    return {
        "edition": sentence.edition,
        "foreign": as_written(sentence.foreign),
        "english": as_written(sentence.english),
        "links": format_links(sentence.bitext.links),
        "starts_paragraph": sentence.starts_paragraph,
    }


def _save(sentence: Sentence, given: dict[str, Any], relink: bool) -> int:
    """Returns the number of sentences that it has become."""
    typed = Wording(*(given[name] for name in Wording._fields))
    edition, starts = given["edition"], given["starts_paragraph"]
    if boundaries.has_breaks(typed) and not sentence.hits.exists():
        return boundaries.split(sentence, edition, typed, starts_paragraph=starts)
    correcting.correct(sentence, edition, typed, starts_paragraph=starts, relink=relink)
    return 1


def _open_reports(sentence: Sentence) -> int:
    return review.open_reports().filter(sentence=sentence).count()


def _tell_of_settled(request: HttpRequest, sentence: Sentence, before: int) -> None:
    if (count := before - _open_reports(sentence)) > 0:
        messages.success(request, f"That settles {count:,} report{pluralize(count)}.")
