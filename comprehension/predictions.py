"""What the live model, or else an untrained one, expects a learner to make of a sentence."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from threading import Lock
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.utils import timezone
from scipy import sparse

from comprehension.apps import KIND
from comprehension.contexts import request_readings, stored_fillers
from comprehension.engine.adaptation import Word, is_due
from comprehension.engine.bitext import Bitext
from comprehension.engine.history import History
from comprehension.engine.macaronic import MacaronicSentence, Piece
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.normalisation import normalise
from comprehension.engine.puzzle import Puzzle, puzzle_from
from comprehension.engine.stored import from_stored
from comprehension.engine.vocabulary import OTHER, SYMBOLS, Vocabulary
from comprehension.examples import history_of, learner_key
from comprehension.first_guesses import classmates_tallies
from comprehension.models import Sentence
from language.cooccurrence import Associations
from language.lexicon import bare
from language.masked_lm import Gapped
from lms import model_files
from lms.models import Course, Learner, ModelVersion
from lms.queries import prepared
from lms.training import fall_back

GUESSES_SHOWN = 5
UNTRAINED = "No model has been trained for this course yet."
_one_load_at_a_time = Lock()


@dataclass(frozen=True)
class LikelyGuess:
    word: str
    p: float


@dataclass(frozen=True)
class WordPrediction:
    token: int
    foreign: str
    reference: str
    p_correct: float | None
    p_blank: float
    guesses: list[LikelyGuess]


@dataclass(frozen=True)
class SentencePrediction:
    sentence: Sentence
    model_version: int | None
    # Was it made without a feature that a worker has yet to compute?
    context_pending: bool
    words: list[WordPrediction]


class _Opening(NamedTuple):
    """A sentence as it is first shown, with the reference of each box, or an empty one."""

    shown: list[Piece]
    references: dict[int, str]

    @classmethod
    @lru_cache(maxsize=1_000)
    def of(cls, bitext: Bitext) -> "_Opening":
        return cls(MacaronicSentence.start(bitext).pieces(), bitext.references())

    @classmethod
    def unlinked(cls, bitext: Bitext) -> "_Opening":
        """Every word is a box, since none is known to be the same in English."""
        shown = [
            Piece("box" if any(map(str.isalpha, bare(text))) else "english", text, token)
            for token, text in enumerate(bitext.foreign)
        ]
        return cls(shown, {piece.token: "" for piece in shown if piece.kind == "box"})


def predict(
    version: ModelVersion | None, learner: Learner, sentences: Sequence[Sentence]
) -> list[SentencePrediction]:
    """For each sentence as a new HIT would first show it. Recent play counts without retraining.

    A sentence need not be stored. With no links it has likely guesses, but no right ones.
    """
    model = load_model(version) if version else _untrained()
    openings = [(_Opening.of if s.links else _Opening.unlinked)(s.bitext) for s in sentences]
    puzzles, unread = _puzzles(model, learner, openings)

    number = version.number if version else None
    results = [
        SentencePrediction(sentence, number, puzzle.gapped in unread, [])
        for sentence, puzzle in zip(sentences, puzzles, strict=True)
    ]
    for index, predictions in model.predict_all(puzzles):
        foreign, references = sentences[index].bitext.foreign, openings[index].references
        for token, prediction in zip(references, predictions, strict=True):
            guesses = [LikelyGuess(*guess) for guess in prediction.top(GUESSES_SHOWN)]
            results[index].words.append(
                WordPrediction(
                    *(token, foreign[token], references[token]),
                    *(prediction.p_correct, prediction.p_blank, guesses),
                )
            )
    return results


def chances(
    version: ModelVersion | None, learner: Learner, sentences: Sequence[Sentence]
) -> list[dict[int, Word]]:
    """What `predict` says of understanding, by foreign token, without the likely guesses."""
    model = load_model(version) if version else _untrained()
    puzzles, _ = _puzzles(model, learner, [_Opening.of(s.bitext) for s in sentences])
    results: list[dict[int, Word]] = [{} for _ in sentences]
    for index, predictions in model.predict_all(puzzles):
        for token, prediction in zip(sentences[index].bitext.boxes, predictions, strict=True):
            results[index][token] = Word(prediction.p_correct or 0, is_due(prediction.slot.memory))
    return results


def live_version(course: Course) -> ModelVersion | None:
    """The last good version takes over from a damaged one. Raises if none can."""
    return _loading(ModelVersion.objects.live_for(course, KIND))


def usable_version(course: Course) -> ModelVersion | None:
    """For learners' pages, which go on with the untrained model if no version can be used."""
    with suppress(model_files.UnusableModel):
        return _loading(next(iter(_live_without_findings(course.pk)), None))
    return None


@prepared
def _live_without_findings(course: int) -> QuerySet[ModelVersion]:
    own = ModelVersion.objects.filter(predictor__kind=KIND, predictor__object_id=course)
    return own.filter(predictor__live=F("pk")).defer("findings")


def _loading(live: ModelVersion | None) -> ModelVersion | None:
    try:
        if live:
            load_model(live)
    except model_files.UnusableModel as problem:
        if not (live and (live := fall_back(live, problem))):
            raise
    return live


def why_little_evidence(version: ModelVersion | None, learner: Learner) -> str:
    """Empty if the model has been tested, and has learned how this learner guesses."""
    if version is None:
        return f"{UNTRAINED} These are rough estimates."
    if "share_right" not in version.metrics:
        return "There had been too little play to test the model when it was trained."
    if learner_key(learner.pk) not in version.findings["regulars"]:
        return "This learner had played little or not at all when the model was trained."
    return ""


def load_model(version: ModelVersion) -> ComprehensionModel:
    with _one_load_at_a_time:  # Or every thread would load a version that has just gone live.
        return _load(version, version.checksum)


@lru_cache(maxsize=16)
def _load(version: ModelVersion, checksum: str) -> ComprehensionModel:
    """The checksum is in the key because a restored database may use an id again."""
    return model_files.load(version, from_stored)


@cache
def _untrained() -> ComprehensionModel:
    return ComprehensionModel.untrained()


def _puzzles(
    model: ComprehensionModel, learner: Learner, openings: Sequence[_Opening]
) -> tuple[list[Puzzle], set[Gapped]]:
    """With the states that the language model has yet to read."""
    words = {bare(p.text) for opening in openings for p in opening.shown if p.kind == "box"}
    history = history_of(learner, words)
    puzzles = [_puzzle(opening, learner_key(learner.pk), history) for opening in openings]
    if model.uses("classmates"):
        tallies = classmates_tallies(learner, words)
        puzzles = [
            replace(p, classmates=tuple(tallies[s.foreign] for s in p.slots)) for p in puzzles
        ]
    unread: set[Gapped] = set()
    if model.uses("language_model"):
        fillers = stored_fillers(learner.course, (puzzle.gapped for puzzle in puzzles))
        puzzles = [puzzle.filled(fillers) for puzzle in puzzles]
        unread = {puzzle.gapped for puzzle in puzzles if puzzle.gapped and puzzle.fillers is None}
        request_readings(learner.course, unread, at_once=True)
    return puzzles, unread


def _puzzle(opening: _Opening, learner: str, history: History) -> Puzzle:
    return puzzle_from(learner, *opening, history, timezone.now().timestamp())


def warm_up() -> None:
    normalise("dictionery", "", "")
    # Only a vocabulary with some PMI makes it load the compiled belief propagation.
    pmi = sparse.eye_array(len(SYMBOLS), format="csr")
    tiny = Vocabulary([*SYMBOLS, OTHER], Associations(pmi, pmi))
    puzzle = _puzzle(_Opening.of(Bitext("ein Haus", "a house", "0-0 1-1")), "", History())
    for model in (_untrained(), replace(_untrained(), vocabulary=tiny)):
        model.predict(puzzle)
