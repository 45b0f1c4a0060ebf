"""The reasons for which an essay goes to a person and gets no automatic mark."""

from enum import StrEnum


class Flag(StrEnum):
    """The values are stored in the database."""

    NO_TEXT = "no text"
    TOO_SHORT = "too short"
    OTHER_LANGUAGE = "another language"
    WORD_LIST = "word list"
    REPEATED = "repeated passages"
    PROMPT_COPY = "copy of the prompt"
    OFF_TOPIC = "off-topic"
    PADDING = "padding"
    SCRAMBLED_WORDS = "scrambled words"
    SCRAMBLED_SENTENCES = "scrambled sentences"

    @property
    def explanation(self) -> str:
        """What was seen, and not why: an honest essay can be flagged."""
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    Flag.NO_TEXT: "There are no words to mark.",
    Flag.TOO_SHORT: "It is too short to judge, or far shorter than the others on this task.",
    Flag.OTHER_LANGUAGE: "Some or all of it does not seem to be in English.",
    Flag.WORD_LIST: "It has a run of words, numbers or symbols that do not form sentences.",
    Flag.REPEATED: "The same words or sentences appear several times.",
    Flag.PROMPT_COPY: "Much of it repeats the wording of the task.",
    Flag.OFF_TOPIC: "It seems to be about something other than the task.",
    Flag.PADDING: "Much of it seems to be filler, or to come from another writer.",
    Flag.SCRAMBLED_WORDS: "Its words do not seem to be in the order of English sentences.",
    Flag.SCRAMBLED_SENTENCES: "Its sentences do not seem to follow on from one another.",
}
