"""Takes padding out of an essay before it is analysed, so that it cannot raise a score."""

from dataclasses import dataclass

from essays.engine.analysis import normalise


@dataclass(frozen=True)
class Trimmed:
    original: str
    prompt: str
    text: str  # Normalised, without padding.


def trim(text: str, prompt: str = "") -> Trimmed:
    paragraphs = dict.fromkeys(normalise(text).split("\n\n"))
    return Trimmed(text, prompt, "\n\n".join(paragraphs))
