"""The feature groups, and the named lists of them that a model can be trained on."""

import numpy as np

from essays.engine import measures, proficiency, terms
from essays.engine.error_rate import error_rates
from essays.engine.groups import FeatureGroup, FixedMeasures, LearnedMeasures, Measures, Terms
from essays.engine.slides import (
    cosine,
    discourse_new,
    entity_grid,
    ibm,
    isa,
    lowbow,
    pronouns,
    sentence_bags,
    word_classes,
)
from essays.engine.slides.connectives import connective_rates
from essays.engine.slips import slip_rates

Preset = tuple[FeatureGroup, ...]

# The larger a group's weight, the less the ranker's regulariser holds it back.
BASELINE: Preset = (
    Terms("word_ngrams", terms.word_ngrams, weight=1.5),
    Terms("pos_ngrams", terms.pos_ngrams, weight=0.7),
    Terms("fine_pos_ngrams", terms.fine_pos_ngrams, weight=1.0),
    Terms("parse_rules", terms.parse_rules, weight=1.0),
    Measures("relation_distances", measures.relation_distances, weight=0.1),
    Measures("script_length", measures.script_length, weight=0.2),
    Measures("error_rates", error_rates, weight=0.15),
    Measures("slip_rates", slip_rates, weight=0.15),
)
WORD_LENGTH = Measures("word_length", measures.word_length, weight=0.1)
WORD_LENGTH_DISTRIBUTION = Measures(
    "word_length_distribution", measures.word_length_distribution, weight=0.07
)
ISA = LearnedMeasures("isa", isa.content_words, isa.learn_space, isa.coherence, weight=0.1)
# Larger weights for the rest gain next to nothing from many marks, and add noise to a few.
POS_DISTRIBUTION = Measures("pos_distribution", word_classes.pos_distribution, weight=0.02)
PRONOUN_RATES = Measures("pronoun_rates", word_classes.pronoun_rates, weight=0.01)
CONNECTIVES = Measures("connectives", connective_rates, weight=0.015)
ENTITY_GRID = Measures("entity_grid", entity_grid.transition_shares, weight=0.005)
PRONOUN_MODEL = LearnedMeasures(
    "pronoun_model", pronouns.candidates, pronouns.learn, pronouns.measure, weight=0.04
)
DISCOURSE_NEW = LearnedMeasures(
    "discourse_new", discourse_new.phrases, discourse_new.learn, discourse_new.measure, weight=0.025
)
# The roots of shares give the Hellinger kernel, which suits histograms.
LOWBOW_WORDS = Terms("lowbow_words", lowbow.of_words, weight=0.5, damp=np.sqrt)
LOWBOW_POS = Terms("lowbow_pos", lowbow.of_tags, weight=0.5, damp=np.sqrt)
_FORWARD, _BACKWARD = ibm.Model1(ibm.FORWARD), ibm.Model1(ibm.BACKWARD)
IBM_WORDS_FORWARD = LearnedMeasures(
    "ibm_words_forward", sentence_bags.of_words, _FORWARD.learn, _FORWARD.measure, weight=0.025
)
IBM_WORDS_BACKWARD = LearnedMeasures(
    "ibm_words_backward", sentence_bags.of_words, _BACKWARD.learn, _BACKWARD.measure, weight=0.025
)
IBM_POS_FORWARD = LearnedMeasures(
    "ibm_pos_forward", sentence_bags.of_tags, _FORWARD.learn, _FORWARD.measure, weight=0.05
)
IBM_POS_BACKWARD = LearnedMeasures(
    "ibm_pos_backward", sentence_bags.of_tags, _BACKWARD.learn, _BACKWARD.measure, weight=0.05
)
LEMMA_COSINE = Measures("lemma_cosine", cosine.lemma_cosine, weight=0.025)
POS_COSINE = Measures("pos_cosine", cosine.pos_cosine, weight=0.025)

PAPER: Preset = (
    *BASELINE,
    WORD_LENGTH,
    WORD_LENGTH_DISTRIBUTION,
    ISA,
    POS_DISTRIBUTION,
    PRONOUN_RATES,
    CONNECTIVES,
    ENTITY_GRID,
    PRONOUN_MODEL,
    DISCOURSE_NEW,
    LOWBOW_WORDS,
    LOWBOW_POS,
    IBM_WORDS_FORWARD,
    IBM_WORDS_BACKWARD,
    IBM_POS_FORWARD,
    IBM_POS_BACKWARD,
    LEMMA_COSINE,
    POS_COSINE,
)
FULL: Preset = (
    FixedMeasures("prior", proficiency.prior, weight=0.5, prior=1.2),
    FixedMeasures("proficiency", proficiency.proficiency, weight=0.25),
    FixedMeasures("style", proficiency.style, weight=0.04),
    FixedMeasures("accuracy_by_kind", proficiency.accuracy_by_kind, weight=0.15),
    FixedMeasures("profile", proficiency.profile, weight=1.2),
    FixedMeasures("layout", proficiency.layout, weight=0.3),
    FixedMeasures("disorder", proficiency.disorder, weight=1.2),
    FixedMeasures("letters_a_word", measures.word_length, weight=0.4),
    FixedMeasures("connective_rates", connective_rates, weight=3.0),
)
PRESETS: dict[str, Preset] = {"full": FULL, "paper": PAPER}
DEFAULT_PRESET = "full"

# Stored models find their groups here. A group whose features or weight change needs a new name,
# and the old one must stay for as long as its models should open.
GROUPS = {group.name: group for preset in PRESETS.values() for group in preset}


def groups_of(preset: str) -> Preset:
    if preset not in PRESETS:
        raise ValueError(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[preset]
