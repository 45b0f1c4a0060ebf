from comprehension.models import exchange, insights, reading
from comprehension.models.computed import Alignment, ContextReading, Evaluation
from comprehension.models.play import LONGEST_WORD, FirstGuess, Guess, Hit, Report, Submission
from comprehension.models.texts import MAX_SENTENCE_LENGTH, Sentence, Text

__all__ = [
    "LONGEST_WORD",
    "MAX_SENTENCE_LENGTH",
    "Alignment",
    "ContextReading",
    "Evaluation",
    "FirstGuess",
    "Guess",
    "Hit",
    "Report",
    "Sentence",
    "Submission",
    "Text",
    "exchange",
    "insights",
    "reading",
]
