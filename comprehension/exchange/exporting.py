"""Writes stored play as rows."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from comprehension.exchange.rows import GuessRow, HitRow, RoundRow, SentenceRow
from comprehension.models import Guess, Hit, Sentence, Submission


def exportable() -> QuerySet[Hit]:
    """A test student's play is left out, since elsewhere it would pass for a learner's."""
    return Hit.objects.filter(rounds_played__gt=0, learner__is_trial=False)


def rows_of(hits: Sequence[Hit]) -> list[HitRow]:
    """Each HIT should come with its learner."""
    rounds = rounds_of([hit.pk for hit in hits])
    played = Sentence.objects.filter(pk__in={hit.sentence_id for hit in hits})
    sentences = {sentence.pk: _sentence(sentence) for sentence in played.select_related("text")}
    return [
        {
            "learner": hit.learner.external_id,
            "simulated": hit.learner.is_simulated,
            "sentence": sentences[hit.sentence_id],
            "started_at": hit.started_at,
            "finished_at": hit.finished_at,
            "submissions": rounds[hit.pk],
        }
        for hit in hits
        if hit.pk in rounds and hit.sentence_id in sentences  # It may have been erased meanwhile.
    ]


def rounds_of(hits: Sequence[int]) -> dict[int, list[RoundRow]]:
    submissions = Submission.objects.filter(hit__in=hits)
    # Read first: a submission that arrives between the two queries is then left out whole.
    fields = "pk", "hit", "created_at", "shown", "revealed"
    stored = list(submissions.order_by("hit", "round").values_list(*fields))
    made = Guess.objects.filter(submission__in=submissions)
    guesses: dict[int, list[GuessRow]] = defaultdict(list)
    for pk, token, typed, reference in made.values_list(
        "submission", "token", "typed", "reference"
    ):
        guesses[pk].append({"token": token, "text": typed, "reference": reference})
    rounds: dict[int, list[RoundRow]] = {}
    for pk, hit, time, shown, clues in stored:
        rounds.setdefault(hit, []).append(
            {
                "time": time,
                "shown": [
                    {"kind": kind, "text": text, "token": token, "answer": answer}
                    for kind, text, token, answer in shown
                ],
                "guesses": guesses[pk],
                "clues": [
                    {"kind": kind, "foreign": foreign, "english": english}
                    for kind, foreign, english in clues
                ],
            }
        )
    return rounds


def _sentence(sentence: Sentence) -> SentenceRow:
    return {
        "foreign": sentence.foreign,
        "english": sentence.english,
        "links": sentence.links,
        "synonyms": [
            {"token": int(token), "english": word}
            for token, words in sentence.synonyms.items()
            for word in words
        ],
        "text": sentence.text.title,
    }
