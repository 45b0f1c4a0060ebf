"""How much an essay uses each part of speech and each kind of pronoun."""

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import root_shares
from essays.engine.slides.mentions import PERSON_OF, Person

_PENN_WORD_TAGS = (
    "CC CD DT EX IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WRB , ."
)
TAG_COLUMNS = {tag: column for column, tag in enumerate(_PENN_WORD_TAGS.split())}


def pos_distribution(analysis: Analysis) -> np.ndarray:
    found = [TAG_COLUMNS[tag] for tag in analysis.tags if tag in TAG_COLUMNS]
    return root_shares(found, len(TAG_COLUMNS), len(analysis.tokens))


def pronoun_rates(analysis: Analysis) -> np.ndarray:
    """A column for each `Person`, whatever the pronoun's case."""
    # The tag keeps out *the US* and *a coal mine*.
    pronouns = (
        token.lower()
        for token, tag in zip(analysis.tokens, analysis.tags, strict=True)
        if tag.startswith("PRP")
    )
    found = [PERSON_OF[pronoun] for pronoun in pronouns if pronoun in PERSON_OF]
    return root_shares(found, len(Person), len(analysis.tokens))
