"""A teacher's corrections to one sentence."""

from django.core.exceptions import ValidationError
from django.db.models import RestrictedError
from django.utils import timezone

from comprehension.engine.bitext import MAX_TOKENS, BadSentence, Bitext, Link
from comprehension.engine.prose import as_written
from comprehension.engine.tokens import additions, format_links, successors, tokenise
from comprehension.models import MAX_SENTENCE_LENGTH, Sentence
from comprehension.models.texts import Wording, fits
from comprehension.texts import editions
from comprehension.texts.preparing import request_links
from language.lexicon import words_in

# With fewer of its links left than this, a sentence has been rewritten, and is linked afresh.
_LEAST_SHARE_KEPT = 0.6


def correct(
    sentence: Sentence,
    edition: int,
    typed: Wording,
    *,
    starts_paragraph: bool | None = None,
    relink: bool = False,
) -> None:
    """`typed.links` count the tokens of the `edition` that was shown, and follow the words."""
    text = sentence.text
    with editions.editing(text.course):
        own = text.sentences.filter(pk=sentence.pk)
        if (stored := own.first()) is None:
            raise ValidationError("This sentence has been deleted.")
        seen = stored.wording_in(edition)
        wording, is_rewritten = _rewritten(seen, typed)
        if stored.wording not in (seen, wording):
            raise ValidationError(
                "This sentence was changed while you had it open, so nothing was saved. "
                "Its links are now shown as they stand. Check them, and save again."
            )
        are_links_the_teachers = _link_set(seen._replace(links=typed.links)) != _link_set(seen)
        is_waiting = stored.awaits_links and not are_links_the_teachers
        is_afresh = (
            relink
            or (is_waiting and not stored.added_tokens)
            or (is_rewritten and not are_links_the_teachers)
        )
        # After a double click, those that wait are counted in the new wording, and found again.
        waiting = stored.added_tokens if is_waiting and stored.wording == seen else []
        stored.added_tokens = [] if is_afresh else _added(seen, wording, waiting)
        is_due = is_afresh or bool(stored.added_tokens)
        stored.awaits_links = is_due if wording.english else is_waiting
        if starts_paragraph is not None:
            stored.starts_paragraph = starts_paragraph
        stored.doubt = ""
        editions.revise(text.course, {stored: wording})
        if wording.english and is_due:
            request_links(text, own)


def restate(sentence: Sentence, wording: Wording, *, starts_paragraph: bool | None = None) -> None:
    """For a caller who gives the links of the new words too, so that nothing is left to find."""
    course = sentence.text.course
    with editions.editing(course):
        stored = Sentence.objects.filter(pk=sentence.pk, edition=sentence.edition).first()
        if stored is None:
            raise ValidationError("This sentence was changed meanwhile, so nothing was saved.")
        if starts_paragraph is not None:
            stored.starts_paragraph = starts_paragraph
        stored.doubt, stored.awaits_links = "", False
        editions.revise(course, {stored: Wording(*(" ".join(part.split()) for part in wording))})


def delete(sentence: Sentence) -> None:
    try:
        with editions.editing(sentence.text.course):
            if sentence.starts_paragraph and (following := sentence.following()):
                Sentence.objects.filter(pk=following.pk).update(starts_paragraph=True)
            sentence.delete()
            editions.touch_texts([sentence])
    except RestrictedError as error:
        raise ValidationError("Learners have played this sentence, so it stays.") from error


def settle_reports(sentence: Sentence, token: int | None, newest: int) -> None:
    """Those about one word, or about the whole sentence, up to the newest that the teacher saw."""
    sentence.reports.filter(settled_at=None, token=token, pk__lte=newest).update(
        settled_at=timezone.now()
    )


def _rewritten(seen: Wording, typed: Wording) -> tuple[Wording, bool]:
    """The new wording, and whether too few links survive in it."""
    foreign, english = _tokens(seen.foreign, typed.foreign), _tokens(seen.english, typed.english)
    if not foreign:
        raise ValidationError("The foreign sentence has no words.")
    links = _link_set(seen._replace(links=typed.links))
    if (foreign, english) == (seen.foreign.split(), seen.english.split()):
        is_untouched = links == _link_set(seen)
        return seen if is_untouched else seen._replace(links=format_links(links)), False
    left, right = (
        successors(seen.foreign.split(), foreign),
        successors(seen.english.split(), english),
    )
    kept = [(i, j) for i, j in links if left[i] and right[j]]
    carried = format_links(
        (new_i, new_j) for i, j in kept for new_i in left[i] for new_j in right[j]
    )
    is_rewritten = len(kept) <= _LEAST_SHARE_KEPT * len(links)
    return Wording(" ".join(foreign), " ".join(english), carried), is_rewritten


def _added(seen: Wording, wording: Wording, waiting: list[list[int]]) -> list[list[int]]:
    """Each side's new words, with any that an earlier edit added and are still `waiting`."""
    sides = []
    for old, new, earlier in zip(seen[:2], wording[:2], waiting or [[], []], strict=True):
        tokens = new.split()
        became = successors(old.split(), tokens)
        places = additions(became, len(tokens)).union(*(became[i] for i in earlier))
        sides.append(sorted(place for place in places if words_in(tokens[place])))
    return sides if any(sides) and wording.english else []


def _tokens(seen: str, typed: str) -> list[str]:
    """If only its spacing differs, the side keeps the tokens that it was imported with."""
    tokens = tokenise(typed)
    if typed.split() in (seen.split(), as_written(seen).split()) or tokens == tokenise(seen):
        return seen.split()
    return fitting(tokens)


def fitting(tokens: list[str]) -> list[str]:
    if not fits(tokens):
        raise ValidationError(
            f"A sentence may have at most {MAX_TOKENS} words and punctuation marks, "
            f"and {MAX_SENTENCE_LENGTH:,} characters."
        )
    return tokens


def _link_set(wording: Wording) -> set[Link]:
    try:
        return set(Bitext(*wording).links)
    except BadSentence as problem:
        raise ValidationError(str(problem)) from problem
