"""Reads stored play into the form that the engine learns from."""

from collections import defaultdict
from itertools import groupby

from comprehension.engine.macaronic import Piece
from comprehension.engine.puzzle import Example, History, puzzle_from
from comprehension.engine.rubric import Feedback
from comprehension.models import Guess, Sentence, Submission
from lms.models import Course, Learner


def learner_key(learner_id: int) -> str:
    """How models name a learner. It survives a change of name or of LMS ID."""
    return str(learner_id)


def course_examples(course: Course) -> list[Example]:
    """Every submission, in order of time."""
    submissions = Submission.objects.filter(hit__learner__course=course)
    # Read first: a submission that arrives between the two queries is then left out whole.
    rows = list(submissions.order_by("pk").values_list("pk", "hit", "hit__learner", "shown"))
    guesses = (
        Guess.objects.filter(submission__hit__learner__course=course)
        .order_by("submission", "pk")
        .values_list(
            "submission", "token", "foreign", "reference", "typed", "normal", "feedback", named=True
        )
    )
    guesses_in = {pk: list(own) for pk, own in groupby(guesses, key=lambda row: row.submission)}

    histories: dict[int, History] = defaultdict(History)
    examples = []
    for pk, hit, learner, shown in rows:
        made, history = guesses_in[pk], histories[learner]
        references = {guess.token: guess.reference for guess in made}
        pieces = (Piece(*piece) for piece in shown)
        puzzle = puzzle_from(learner_key(learner), pieces, references, history, hit)
        normal, typed = tuple(g.normal for g in made), tuple(g.typed for g in made)
        examples.append(Example(puzzle, normal, typed, hit))
        for guess in made:
            history.record(hit, guess.foreign, guess.normal, guess.feedback == Feedback.CORRECT)
    return examples


def course_english(course: Course) -> list[str]:
    return list(Sentence.objects.playable_in(course).values_list("english", flat=True))


def history_before_new_hit(learner: Learner) -> History:
    """Only right guesses outlast their HIT."""
    right = Guess.objects.filter(submission__hit__learner=learner, feedback=Feedback.CORRECT)
    history = History()
    for hit, foreign, normal in right.values_list("submission__hit", "foreign", "normal"):
        history.record(hit, foreign, normal, correct=True)
    return history
