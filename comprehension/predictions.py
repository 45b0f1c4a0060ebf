"""What the live model expects a learner to make of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.normalisation import normalise
from comprehension.engine.puzzle import puzzle_from
from comprehension.examples import history_before_new_hit, learner_key
from comprehension.models import Sentence
from language.pronunciation import pronounce
from language.vectors import unit_vectors
from lms import model_files
from lms.models import Learner, ModelVersion

GUESSES_SHOWN = 5
UNTRAINED = "No model has been trained for this course yet."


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
    guesses: list[LikelyGuess]


@dataclass(frozen=True)
class SentencePrediction:
    sentence: Sentence
    model_version: int
    words: list[WordPrediction]


def predict(
    version: ModelVersion, learner: Learner, sentences: Sequence[Sentence]
) -> list[SentencePrediction]:
    """For each sentence as a new HIT would first show it. Recent play counts without retraining."""
    model, history = load_model(version), history_before_new_hit(learner)
    puzzles = [
        puzzle_from(
            learner_key(learner.pk),
            MacaronicSentence.start(bitext).pieces(),
            bitext.references(),
            history,
        )
        for bitext in (sentence.bitext for sentence in sentences)
    ]
    results = [SentencePrediction(sentence, version.number, []) for sentence in sentences]
    for index, predictions in model.predict_all(puzzles):
        bitext = sentences[index].bitext
        for token, prediction in zip(bitext.boxes, predictions, strict=True):
            foreign, reference = bitext.foreign[token], bitext.reference(token)
            guesses = [LikelyGuess(*guess) for guess in prediction.top(GUESSES_SHOWN)]
            word = WordPrediction(token, foreign, reference, prediction.p_correct, guesses)
            results[index].words.append(word)
    return results


def load_model(version: ModelVersion) -> ComprehensionModel:
    return _load(version, version.checksum)


@lru_cache(maxsize=16)
def _load(version: ModelVersion, checksum: str) -> ComprehensionModel:
    """The checksum is in the key because a restored database may use an id again."""
    return model_files.load(version, ComprehensionModel.from_stored)


def warm_up() -> None:
    normalise("dictionery", "", "")
    pronounce("word")
    unit_vectors(["word"])
