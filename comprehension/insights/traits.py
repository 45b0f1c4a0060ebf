"""Each personal feature in a teacher's words. The advice is a suggestion, and is untested."""

from typing import NamedTuple


class Trait(NamedTuple):
    name: str
    advice: str


class Wording(NamedTuple):
    label: str
    meaning: str
    # Of learners who lean on it more than the class does, and less.
    more: Trait
    less: Trait


WORDINGS = {
    "orthographic": Wording(
        "Spelling",
        "They guess an English word that is spelt like the foreign one.",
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
    "pronunciation": Wording(
        "Sound",
        "They guess an English word that sounds like the foreign one.",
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
    "positive_history": Wording(
        "Earlier right answers",
        "They give a word the answer that was right in an earlier sentence.",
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
    "negative_history": Wording(
        "Wrong guesses just made",
        "They avoid a guess that has just been marked wrong in this sentence.",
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
    "revealed": Wording(
        "Earlier clues",
        "They use a translation that a clue, or a click while reading, showed them.",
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
    "pmi": Wording(
        "Topic of the sentence",
        "They guess words that often go with the others in the sentence.",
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
    "pmi1": Wording(
        "Neighbouring words",
        "They guess a word that often stands right next to its neighbours.",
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
    "language_model": Wording(
        "What fits the sentence",
        "They guess whatever would make the sentence good English.",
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
    "frequency": Wording(
        "Common words",
        "They guess everyday English words rather than rare ones.",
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
    "reference": Wording(
        "Words already known",
        "They get a word right when nothing else here explains it.",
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
    "copy": Wording(
        "Copying the word",
        "They type the foreign word back unchanged.",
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
    "blank": Wording(
        "Leaving blanks",
        "They leave a box empty rather than guess.",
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
