"""Asks the model which phrases of some sentences should stay foreign for a learner."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from comprehension.engine.adaptation import Word, choose_foreign, expected_misses, met_again
from comprehension.models import Sentence
from comprehension.predictions import chances
from language.lexicon import bare
from lms.models import Learner, ModelVersion

_Phrase = tuple[str, ...]  # Its foreign words.


@dataclass(frozen=True)
class Plan:
    # For each sentence: its words by foreign token, and the numbers of its foreign phrases.
    words: list[dict[int, Word]]
    kept: list[list[int]]
    foreign_words: int
    expected_misses: float

    @property
    def word_count(self) -> int:
        return sum(map(len, self.words))


def plan_for(
    version: ModelVersion | None,
    learner: Learner,
    sentences: Sequence[Sentence],
    target: float,
    caution: float = 1,
) -> Plan:
    playable = [sentence for sentence in sentences if sentence.is_playable]
    found = dict(zip(playable, chances(version, learner, playable), strict=True))
    # A phrase that comes again stays in one language throughout.
    phrases: dict[_Phrase, list[Word]] = defaultdict(list)
    places: dict[_Phrase, list[tuple[Sentence, int]]] = defaultdict(list)
    for sentence, words in found.items():
        for number, phrase in enumerate(sentence.bitext.phrases):
            if key := tuple(bare(sentence.bitext.foreign[token]) for token in phrase.boxes):
                own = [words[token] for token in phrase.boxes]
                phrases[key] += map(met_again, own) if key in places else own
                places[key].append((sentence, number))
    kept = choose_foreign(phrases, target, caution)
    foreign = [word for key in kept for word in phrases[key]]
    chosen = [place for key in kept for place in places[key]]
    return Plan(
        [found.get(sentence, {}) for sentence in sentences],
        [sorted(number for own, number in chosen if own == sentence) for sentence in sentences],
        len(foreign),
        expected_misses(foreign),
    )
