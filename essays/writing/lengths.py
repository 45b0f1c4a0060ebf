"""An essay's length in a learner's words. Limits are guidance, and refuse nothing."""

from essays.models import Assignment
from language.lexicon import words_in


def length_of(text: str, assignment: Assignment) -> str:
    count = len(words_in(text))
    words = f"{count:,} word{'' if count == 1 else 's'}"
    if assignment.max_words and count > assignment.max_words:
        return f"{words}, {count - assignment.max_words:,} over"
    if assignment.min_words and 0 < count < assignment.min_words:
        return f"{words}, {assignment.min_words - count:,} to go"
    return words


def doubt_about_length(text: str, assignment: Assignment) -> str:
    """What to tell a learner who is about to hand it in. Empty within the limits."""
    count = len(words_in(text))
    if not count or (assignment.min_words or 0) <= count <= (assignment.max_words or count):
        return ""
    wanted = length_wanted(assignment).lower()
    return f"The task asks for {wanted}, and your essay has {count:,}."


def length_wanted(assignment: Assignment) -> str:
    fewest, most = assignment.min_words, assignment.max_words
    if fewest and most:
        return f"{fewest:,} to {most:,} words" if fewest < most else f"About {most:,} words"
    if most:
        return f"Up to {most:,} words"
    return f"At least {fewest:,} words" if fewest else ""
