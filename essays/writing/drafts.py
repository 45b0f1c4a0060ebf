"""Keeps what a learner has written but not handed in. No save overwrites text it has not seen."""

from hashlib import sha256
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from essays.models import Assignment
from essays.writing.handing_in import clean_text
from lms.locks import lock_learners
from lms.models import Learner

# Well above an essay's limit, so that a text which is refused as too long is still kept.
LONGEST_DRAFT = 200_000
MOST_SET_ASIDE = 20


class Saved(NamedTuple):
    base: str  # What the editor sends with its next save.
    aside: int | None = None  # After a clash, the draft that holds the editor's text instead.


def digest(text: str) -> str:
    return sha256(clean_text(text).strip().encode()).hexdigest()


def current_text(assignment: Assignment, learner: Learner) -> str:
    """What the editor opens with: the draft, or else the essay."""
    draft = assignment.drafts.filter(learner=learner, is_set_aside=False).first()
    return draft.text if draft else _handed_in(assignment, learner)


@transaction.atomic
def save_draft(
    assignment: Assignment, learner: Learner, text: str, base: str, aside: int | None = None
) -> Saved:
    """`base` is the digest of the text that the editor started from."""
    text = clean_text(text)
    if len(text) > LONGEST_DRAFT:
        raise ValidationError(f"A draft may have at most {LONGEST_DRAFT:,} characters.")
    lock_learners(learner.pk)
    if digest(current_text(assignment, learner)) in (base, digest(text)):
        _write(assignment, learner, text)
        return Saved(digest(text))
    if aside:
        discard_draft(assignment, learner, aside)
    others = assignment.drafts.filter(learner=learner, is_set_aside=True)
    if others.count() >= MOST_SET_ASIDE:
        raise ValidationError(f"You have {MOST_SET_ASIDE} other drafts. Discard some first.")
    return Saved(base, assignment.drafts.create(learner=learner, text=text, is_set_aside=True).pk)


@transaction.atomic
def switch_to(assignment: Assignment, learner: Learner, text: str) -> None:
    """Put a text in the editor. A different draft that was there is set aside."""
    lock_learners(learner.pk)
    for draft in assignment.drafts.filter(learner=learner):
        if not draft.text.strip() or digest(draft.text) == digest(text):
            draft.delete()
    assignment.drafts.filter(learner=learner).update(is_set_aside=True)
    _write(assignment, learner, text)


def use_draft(assignment: Assignment, learner: Learner, draft_id: int) -> None:
    if draft := assignment.drafts.filter(learner=learner, pk=draft_id).first():
        switch_to(assignment, learner, draft.text)


def discard_draft(assignment: Assignment, learner: Learner, draft_id: int) -> None:
    assignment.drafts.filter(learner=learner, is_set_aside=True, pk=draft_id).delete()


def _write(assignment: Assignment, learner: Learner, text: str) -> None:
    current = assignment.drafts.filter(learner=learner, is_set_aside=False)
    if digest(text) == digest(_handed_in(assignment, learner)):
        current.delete()
    else:
        current.update_or_create({"text": text}, assignment=assignment, learner=learner)


def _handed_in(assignment: Assignment, learner: Learner) -> str:
    return assignment.essays.filter(learner=learner).values_list("text", flat=True).first() or ""
