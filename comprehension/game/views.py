"""The page where a learner plays. Its script posts the same forms, and shows part of the reply."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from comprehension import play
from comprehension.engine.game import MAX_GUESS_LENGTH, boxes_required
from comprehension.engine.prose import prose
from comprehension.game import board, reports
from comprehension.game.panels import totals
from comprehension.models import Guess, Hit, Report, Submission
from lms.access import one_or_404, own_enrolment
from lms.queries import prepared

_ALREADY_PLAYED = (
    "That round was already played, perhaps in another tab. This is where you are now."
)


@require_http_methods(["GET", "POST"])
@login_required
def start(request: HttpRequest, slug: str) -> HttpResponse:
    """The address to give learners. It leads to their open HIT, so visiting twice starts one."""
    try:
        return redirect(play.start_hit(own_enrolment(request, slug)))
    except ValidationError as refusal:
        messages.info(request, " ".join(refusal.messages))
        return redirect("home")
    except IntegrityError:  # Its sentence was deleted as it was chosen.
        return redirect("play", slug)


@require_http_methods(["GET", "POST"])
@never_cache
@login_required
def hit(request: HttpRequest, slug: str, hit_id: int) -> HttpResponse:
    hit = _own_hit(request, slug, hit_id)
    if hit.finished_at and hit.macaronic().boxes:  # A merge ended it, and its twin plays on.
        return redirect("play", slug)
    if request.method == "GET" or _is_withdrawn(hit):
        return _page(request, hit)
    round_number = 0
    with suppress(ValueError):
        round_number = int(request.POST.get("round", ""))
    try:
        played = play.submit(hit, round_number, _typed(request, hit.macaronic().boxes))
    except play.StaleRound:
        return _page(request, _own_hit(request, slug, hit_id), 409, problem=_ALREADY_PLAYED)
    except ValidationError as refusal:
        return _page(request, hit, 400, problem=" ".join(refusal.messages))
    return _page(request, hit, last=played) if _wants_only_the_round(request) else redirect(hit)


@require_http_methods(["GET", "POST"])
@never_cache
@login_required
def report(request: HttpRequest, slug: str, hit_id: int) -> HttpResponse:
    hit = _own_hit(request, slug, hit_id)
    if request.method == "GET":  # Signing in again leads back here.
        return redirect(hit)
    note = request.POST.get("note", "")
    try:
        token = forms.IntegerField(required=False).clean(request.POST.get("token"))
        reports.report_translation(hit.learner, hit.sentence, token, note)
    except ValidationError as refusal:
        return _page(request, hit, 400, report_problem=" ".join(refusal.messages), note=note)
    return redirect(f"{hit.get_absolute_url()}#report")


def _own_hit(request: HttpRequest, slug: str, hit_id: int) -> Hit:
    learner = own_enrolment(request, slug)
    hit = one_or_404(_hits(learner.pk, hit_id))
    hit.learner = learner
    return hit


def _wants_only_the_round(request: HttpRequest) -> bool:
    return request.headers.get("X-Lingauge-Part") == "round"


def _is_withdrawn(hit: Hit) -> bool:
    return not (hit.sentence.text.is_published and hit.sentence.is_playable)


def _typed(request: HttpRequest, boxes: list[int]) -> dict[int, str]:
    return {box: request.POST.get(f"guess-{box}", "").replace("\0", "") for box in boxes}


def _page(
    request: HttpRequest,
    hit: Hit,
    status: int = 200,
    last: Submission | None = None,
    **context: Any,
) -> HttpResponse:
    context |= {"course": hit.learner.course, "hit": hit, "totals": totals(hit.learner)}
    if _is_withdrawn(hit):
        context["is_withdrawn"] = True
    else:
        context |= _round(request, hit, last)
    if _wants_only_the_round(request):
        return render(request, "comprehension/game/round_part.html", context, status=status)
    context |= {} if _is_withdrawn(hit) else _report_form(hit)
    return render(request, "comprehension/game/hit.html", context, status=status)


def _round(request: HttpRequest, hit: Hit, last: Submission | None) -> dict[str, Any]:
    if hit.rounds_played and not last:
        last = next(iter(_last_submission(hit.pk)), None)
    sentence = hit.macaronic()
    bitext, boxes = sentence.bitext, sentence.boxes
    tries = board.tries_at(bitext, _guesses(hit.pk) if last else [])
    return {
        "cells": board.cells(sentence, tries, last.clues if last else [], _typed(request, boxes)),
        "last": last,
        "last_tries": [tried for tried in tries if last and tried.guess.submission_id == last.pk],
        "words": len(bitext.boxes),
        "words_done": len(bitext.boxes) - len(boxes),
        "boxes": len(boxes),
        "required": boxes_required(sentence),
        "max_length": MAX_GUESS_LENGTH,
        "foreign": prose(bitext.foreign),
        "english": "" if boxes else prose(bitext.english),
    }


def _report_form(hit: Hit) -> dict[str, Any]:
    words = reports.reportable_words(hit.sentence)
    waiting = _reported_tokens(hit.learner_id, hit.sentence_id)
    return {
        "reportable": words,
        "reported": ["" if token is None else words.get(token, "") for token in waiting],
        "max_note_length": reports.MAX_NOTE_LENGTH,
    }


@prepared
def _hits(learner: int, hit_id: int) -> QuerySet[Hit]:
    return Hit.objects.filter(learner=learner, pk=hit_id).select_related("sentence__text")


@prepared
def _last_submission(hit_id: int) -> QuerySet[Submission]:
    return Submission.objects.filter(hit=hit_id).order_by("-round")[:1]


@prepared
def _guesses(hit_id: int) -> QuerySet[Guess]:
    return Guess.objects.filter(submission__hit=hit_id)


@prepared
def _reported_tokens(learner: int, sentence: int) -> QuerySet[Report, int | None]:
    waiting = Report.objects.filter(learner=learner, sentence=sentence, settled_at=None)
    return waiting.order_by("pk").values_list("token", flat=True)
