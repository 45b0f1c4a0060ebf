"""Joins and splits sentences that nobody has played, and has them linked afresh."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from comprehension.engine.tokens import tokenise
from comprehension.models import Sentence
from comprehension.models.texts import Doubt, Wording
from comprehension.texts import editions
from comprehension.texts.correcting import delete, fitting
from comprehension.texts.preparing import request_links

_CHANGED = "This sentence or the next was changed while you had it open. Look at them again."


def join(sentence: Sentence, following: int) -> None:
    """`following` is the ID of the sentence that the teacher saw after it."""
    text = sentence.text
    with editions.editing(text.course):
        first, second = _unplayed(sentence), sentence.following()
        if second is None or second.pk != following:
            raise ValidationError(_CHANGED)
        second = _unplayed(second)
        foreign = fitting(f"{first.foreign} {second.foreign}".split())
        english = fitting(f"{first.english} {second.english}".split())
        is_half_translated = bool(first.english) != bool(second.english)
        first.doubt = Doubt.PAIRED if is_half_translated else ""
        # Its paragraph break goes with it, and is not handed on.
        second.starts_paragraph = False
        delete(second)
        _store(first, [Wording(" ".join(foreign), " ".join(english), "")])


def has_breaks(typed: Wording) -> bool:
    return len(_lines(typed.foreign)) > 1 or len(_lines(typed.english)) > 1


def split(sentence: Sentence, edition: int, typed: Wording, *, starts_paragraph: bool) -> int:
    """At the line breaks in `typed`. Returns the number of sentences that it has become."""
    foreign = _lines(typed.foreign)
    english = _lines(typed.english) or [[] for _ in foreign]
    if len(foreign) != len(english):
        raise ValidationError(
            "A line break splits the sentence, so both boxes need the same number of lines. "
            "Add the missing break, or take the extra one out."
        )
    parts = [
        Wording(" ".join(fitting(left)), " ".join(fitting(right)), "")
        for left, right in zip(foreign, english, strict=True)
    ]
    with editions.editing(sentence.text.course):
        stored, following = _unplayed(sentence), sentence.following()
        standing = [each.wording._replace(links="") for each in (stored, following) if each]
        if standing != parts[:2]:  # Otherwise this is a double click's second request.
            if stored.wording_in(edition)[:2] != stored.wording[:2]:
                raise ValidationError(_CHANGED)
            stored.doubt, stored.starts_paragraph = "", starts_paragraph
            _store(stored, parts)
    return len(parts)


def _lines(typed: str) -> list[list[str]]:
    return list(filter(None, map(tokenise, typed.splitlines())))


def _unplayed(sentence: Sentence) -> Sentence:
    if (stored := sentence.text.sentences.filter(pk=sentence.pk).first()) is None:
        raise ValidationError("This sentence has been deleted.")
    if stored.hits.exists():
        raise ValidationError("A sentence that learners have played cannot be joined or split.")
    return stored


def _store(first: Sentence, parts: Sequence[Wording]) -> None:
    """The sentence takes the first part, and new ones after it take the rest."""
    text = first.text
    first.awaits_links = False
    editions.revise(text.course, {first: parts[0]})
    if rest := [Sentence(text=text, **part._asdict()) for part in parts[1:]]:
        order = list(text.sentences.only("pk", "text"))
        after = order.index(first) + 1
        order[after:after] = rest
        editions.create(text.course, rest)
        for place, sentence in enumerate(order):
            sentence.place = place
        Sentence.objects.bulk_update(order, ["place"], batch_size=100)
    request_links(text, text.sentences.filter(pk__in=[s.pk for s in (first, *rest) if s.english]))
