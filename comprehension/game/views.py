"""The page where a learner plays."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from comprehension import play
from comprehension.engine.game import MAX_GUESS_LENGTH, boxes_required
from comprehension.engine.rubric import Feedback
from comprehension.models import Hit
from lms.access import own_enrolment


@require_http_methods(["GET", "POST"])
@login_required
def start(request: HttpRequest, slug: str) -> HttpResponse:
    """The address to give learners. It leads to their open HIT, so visiting twice starts one."""
    try:
        return redirect(play.start_hit(own_enrolment(request, slug)))
    except ValidationError as refusal:
        messages.info(request, " ".join(refusal.messages))
        return redirect("home")


@require_http_methods(["GET", "POST"])
@never_cache
@login_required
def hit(request: HttpRequest, slug: str, hit_id: int) -> HttpResponse:
    learner = own_enrolment(request, slug)
    hit = get_object_or_404(learner.hits.select_related("sentence__text"), pk=hit_id)
    sentence, problem = hit.macaronic(), ""
    typed = {box: request.POST.get(f"guess-{box}", "").replace("\0", "") for box in sentence.boxes}
    if request.method == "POST":
        try:
            _submit(request, hit, typed)
        except ValidationError as refusal:
            problem = " ".join(refusal.messages)
        else:
            return redirect(hit)

    last = hit.submissions.order_by("round").last()
    marked = {guess.token: guess for guess in last.guesses.all()} if last else {}
    context = {
        "course": learner.course,
        "hit": hit,
        "pieces": [(p, typed.get(p.token, ""), marked.get(p.token)) for p in sentence.pieces()],
        "last": last,
        "marked": [guess for guess in marked.values() if guess.feedback != Feedback.BLANK],
        "required": boxes_required(sentence),
        "max_length": MAX_GUESS_LENGTH,
        "total_points": learner.hits.aggregate(total=Sum("points"))["total"],
        "problem": problem,
    }
    return render(request, "comprehension/game/hit.html", context, status=400 if problem else 200)


def _submit(request: HttpRequest, hit: Hit, typed: dict[int, str]) -> None:
    round_number = 0
    with suppress(ValueError):
        round_number = int(request.POST.get("round", ""))
    try:
        play.submit(hit, round_number, typed)
    except play.StaleRound:
        messages.info(request, "That round was already played. This is where you are now.")
