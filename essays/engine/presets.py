"""The feature groups, and the named lists of them that a model can be trained on."""

from essays.engine import isa, measures, terms
from essays.engine.error_rate import error_rates
from essays.engine.groups import FeatureGroup, LearnedMeasures, Measures, Terms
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
ISA = LearnedMeasures("isa", isa.content_words, isa.learn_space, isa.coherence, weight=0.1)

PRESETS: dict[str, Preset] = {"paper": (*BASELINE, WORD_LENGTH, ISA)}
DEFAULT_PRESET = "paper"


def groups_of(preset: str) -> Preset:
    if preset not in PRESETS:
        raise ValueError(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[preset]
