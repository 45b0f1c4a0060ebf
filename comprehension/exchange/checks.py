"""What must hold of a row before it is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from comprehension.engine.bitext import Bitext
from comprehension.exchange.rows import HitRow, RoundRow, boxes_in, typed_in
from comprehension.models import MAX_SENTENCE_LENGTH
from comprehension.models.texts import fits
from language.lexicon import words_in

_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_CLOCK_SKEW = timedelta(minutes=1)
# Both languages at their longest, and as much again for the answers under solved words.
_MOST_SHOWN = 4 * MAX_SENTENCE_LENGTH


class Fault(Exception):
    def __init__(self, field: str, why: str) -> None:
        self.field, self.why = field, why


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Puts a refusal down to `field`, and a fault to a field within it."""
    try:
        yield
    except ValidationError as refusal:
        raise Fault(field, " ".join(refusal.messages)) from refusal
    except Fault as fault:
        raise Fault(f"{field}.{fault.field}", fault.why) from fault


def check_times(row: HitRow) -> None:
    rounds = [(f"submissions.{n}.time", each["time"]) for n, each in enumerate(row["submissions"])]
    started, finished = row.get("started_at", rounds[0][1]), row.get("finished_at")
    before = started
    for field, time in rounds:
        _check_time(field, time)
        if time < before:
            raise Fault(field, "This is before the HIT's start, or before the round before it.")
        before = time
    _check_time("started_at", started)
    if finished:
        _check_time("finished_at", finished)
        if finished < started:
            raise Fault("finished_at", "This is before the HIT's start.")


def check_round(played: RoundRow, bitext: Bitext) -> None:
    _check_shown(played, bitext)
    boxes, typed = boxes_in(played), typed_in(played)
    if len(typed) < len(played["guesses"]):
        raise Fault("guesses", "Give one guess for each token.")
    for n, guess in enumerate(played["guesses"]):
        with blaming(f"guesses.{n}"):
            _check_token(guess["token"], bitext)
            if guess["token"] not in boxes:
                raise Fault("token", "No box was shown for this token.")
            if not words_in(bitext.foreign[guess["token"]]):
                raise Fault("token", "This token is not a word.")
            reference = guess.get("reference", "")
            is_usable = words_in(reference) and fits(reference.split())
            if guess["token"] not in bitext.boxes and not is_usable:
                raise Fault("reference", "This word has no link here, so give its translation.")
    if unmarkable := sorted(set(boxes) - typed.keys() - set(bitext.boxes)):
        raise Fault("guesses", f"Token {unmarkable[0]} has no link here, so it needs a reference.")


def _check_shown(played: RoundRow, bitext: Bitext) -> None:
    pieces, boxes = played.get("shown", []), boxes_in(played)
    for n, piece in enumerate(pieces):
        with blaming(f"shown.{n}"):
            _check_token(piece["token"], bitext)
            if piece["kind"] != "english" and piece["text"] != bitext.foreign[piece["token"]]:
                raise Fault("text", f"That token is “{bitext.foreign[piece['token']]}”.")
    if not boxes or len(set(boxes)) < len(boxes):
        raise Fault("shown", "Show at least one box, and no token's box twice.")
    if sum(len(piece["text"] + piece.get("answer", "")) for piece in pieces) > _MOST_SHOWN:
        raise Fault("shown", f"A round may show at most {_MOST_SHOWN:,} characters.")


def _check_token(token: int, bitext: Bitext) -> None:
    if token >= (count := len(bitext.foreign)):
        raise Fault("token", f"The sentence has {count} space-separated tokens, counted from 0.")


def _check_time(field: str, time: datetime) -> None:
    if not _EARLIEST <= time <= timezone.now() + _CLOCK_SKEW:
        raise Fault(field, f"Give a time between {_EARLIEST.year} and now.")
