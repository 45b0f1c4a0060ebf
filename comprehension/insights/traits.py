"""Each personal feature in a teacher's words. The advice is a suggestion, and is untested."""

from typing import NamedTuple


class Trait(NamedTuple):
    name: str
    advice: str


class ClueWording(NamedTuple):
    label: str
    # Of learners who lean on it more than the class does, and less.
    more: Trait
    less: Trait


CLUES = {
    "orthographic": ClueWording(
        "Spelling",
        Trait(
            "relies on spelling",
            "They pick the English word that looks most alike, so false friends catch them. "
            "Have them test each look-alike against the rest of the sentence.",
        ),
        Trait(
            "makes little use of spelling",
            "They miss words that look like their English cousins. "
            "Show them the regular spelling changes between the two languages.",
        ),
    ),
    "pronunciation": ClueWording(
        "Sound",
        Trait(
            "relies on sound",
            "They pick the English word that sounds most alike. "
            "Read new texts aloud with them, and warn them of words that only sound familiar.",
        ),
        Trait(
            "makes little use of sound",
            "They miss words that sound like English but are spelt differently. "
            "Have them say a new word aloud before they guess.",
        ),
    ),
    "positive_history": ClueWording(
        "Earlier right answers",
        Trait(
            "remembers words",
            "A word that they get right stays with them. "
            "Give them new words sooner, and practice at working out words they have never met.",
        ),
        Trait(
            "forgets words",
            "They miss words that they got right before. "
            "Short, frequent sessions on the same texts should suit them better than new ones.",
        ),
    ),
    "negative_history": ClueWording(
        "Wrong guesses just made",
        Trait(
            "learns from mistakes",
            "They drop a wrong guess at once, so quick feedback works for them. "
            "Let them try before you explain.",
        ),
        Trait(
            "repeats mistakes",
            "They type a guess again after it was marked wrong. "
            "Check that they understand the feedback, and ask them for a second idea.",
        ),
    ),
    "revealed": ClueWording(
        "Earlier clues",
        Trait(
            "learns from clues",
            "They remember translations that they were shown. "
            "Glossed reading and word lists should work well for them.",
        ),
        Trait(
            "forgets clues",
            "Being shown a translation is not enough for them. "
            "Have them note each revealed word and recall it a little later.",
        ),
    ),
    "pmi": ClueWording(
        "Topic of the sentence",
        Trait(
            "relies on the topic",
            "They guess from what the sentence is about, so they get the gist and blur the detail. "
            "Ask questions that turn on one exact word.",
        ),
        Trait(
            "makes little use of the topic",
            "Their guesses often have nothing to do with the subject. "
            "Talk about a text's title before they read, and have them predict its words.",
        ),
    ),
    "pmi1": ClueWording(
        "Neighbouring words",
        Trait(
            "relies on neighbouring words",
            "They guess from the words on either side, so a foreign word order can mislead them. "
            "Teach words in phrases, and point out where the order differs from English.",
        ),
        Trait(
            "guesses word by word",
            "They take each word alone. "
            "Gap-fill exercises will make them use the words on either side.",
        ),
    ),
    "language_model": ClueWording(
        "What fits the sentence",
        Trait(
            "guesses what fits",
            "They fill a gap with whatever makes good English, and may not look at the word. "
            "Test the same words outside their sentences.",
        ),
        Trait(
            "ignores what fits",
            "Their guesses often do not make a sentence. "
            "Have them read their whole translation back before they check it.",
        ),
    ),
    "frequency": ClueWording(
        "Common words",
        Trait(
            "sticks to common words",
            "They fall back on safe, everyday words. "
            "Ask what kind of word a gap needs, and praise a bold guess.",
        ),
        Trait(
            "tries rare words",
            "They reach for unusual English words. "
            "Remind them that the plain meaning is usually the right one.",
        ),
    ),
    "reference": ClueWording(
        "Words already known",
        Trait(
            "knows many words already",
            "They get words right that nothing gave away. They are ready for harder texts.",
        ),
        Trait(
            "knows few words so far",
            "They seldom get a word without a hint. "
            "Teach a text's commonest words before they read it.",
        ),
    ),
    "copy": ClueWording(
        "Copying the word",
        Trait(
            "copies the foreign word",
            "They type the foreign word back, which may mean that they are stuck. "
            "Try an easier text, and ask for any English word that could fit.",
        ),
        Trait(
            "seldom copies",
            "They always look for an English word. "
            "Point out that names and borrowed words often stay as they are.",
        ),
    ),
    "blank": ClueWording(
        "Leaving blanks",
        Trait(
            "leaves blanks",
            "They would rather say nothing than be wrong. "
            "Tell them that a near miss earns points, and guess a sentence together.",
        ),
        Trait(
            "always has a go",
            "They guess at everything. "
            "Ask which guesses they are sure of, so that they learn to tell.",
        ),
    ),
}
