"""Settles play when two learners are merged."""

from comprehension.models import Hit
from lms.models import Learner


def settle_open_hits(kept: Learner, duplicate: Learner) -> None:
    """Of two open HITs of one sentence, the one that has got further stays open.

    The other ends at its last round, so that its guesses are kept.
    """
    open_hits = Hit.objects.filter(learner__in=[kept, duplicate], finished_at=None)
    seen = set()
    for hit in open_hits.order_by("-rounds_played", "-pk"):
        if hit.sentence_id not in seen:
            seen.add(hit.sentence_id)
        elif last := hit.submissions.order_by("round").last():
            hit.finished_at = last.created_at
            hit.save(update_fields=["finished_at"])
        else:
            hit.delete()
