"""Estimates how often a writer goes wrong, from n-grams that good English lacks."""

from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from essays.engine.parsing import Parse
from language.bigrams import bigram_counts, word_counts
from language.lexicon import dictionary

# Frequent words supply American spellings. Further down the list, common misspellings set in.
_TRUSTED_RANKS = 15_000


class ErrorRates(NamedTuple):
    misspelt: float  # Words in no word list.
    unseen: float  # Pairs of well-spelt words that the bigram list lacks.
    odd: float  # Pairs that it lacks although chance alone would have put them there.
    association: float  # The mean of PMI = log(p(a, b) / (p(a) · p(b))) over the pairs.
    aversion: float  # The mean of min(PMI, 0).
    # Rare words make unseen pairs without being wrong. These let the ranker allow for that.
    token_rarity: float  # The mean of −log p(word).
    type_rarity: float  # The same over different words.


def error_rates(analysis: Parse) -> ErrorRates:
    words = checkable_words(analysis)
    checked = [word for word in words if word]
    misspelt = sum(not is_well_spelt(word) for word in checked)

    shares, bigrams = _word_shares(), bigram_counts()
    total, rarest = bigram_total_and_rarest()
    pairs = [pair for pair in pairwise(words) if pair[0] in shares and pair[1] in shares]
    observed = np.array([bigrams.get(pair, 0) for pair in pairs])
    expected = total * np.array([shares[first] * shares[second] for first, second in pairs])
    unseen = observed == 0
    # All that is known of an unseen pair is that it is rarer than the rarest in the list.
    pmi = np.log(np.where(unseen, np.minimum(expected, rarest / 2), observed) / expected)
    known = [word for word in checked if word in shares]
    return ErrorRates(
        misspelt=rate(misspelt, len(checked)),
        unseen=rate(unseen.sum(), len(pairs)),
        odd=rate((unseen & (expected > rarest)).sum(), len(pairs)),
        association=_mean(pmi),
        aversion=_mean(np.minimum(pmi, 0)),
        token_rarity=_mean(-np.log([shares[word] for word in known])),
        type_rarity=_mean(-np.log([shares[word] for word in dict.fromkeys(known)])),
    )


def is_well_spelt(word: str) -> bool:
    return word in _spellings()


def rate(errors: int, chances: int) -> float:
    """√((errors + ½) / (chances + 1)).

    The root steadies the variance of rare events. The half keeps a blank page from being faultless.
    """
    return ((errors + 0.5) / (chances + 1)) ** 0.5


def checkable_words(analysis: Parse) -> list[str]:
    """Each token in lower case, or "" for what no word list can judge: names, numbers, *ca-n't*."""
    following = (*analysis.tokens, "")[1:]
    return [
        token.lower()
        if token.isalpha() and after.lower() != "n't" and not (token.istitle() and "NNP" in tag)
        else ""
        for token, tag, after in zip(analysis.tokens, analysis.tags, following, strict=True)
    ]


def _mean(values: np.ndarray) -> float:
    return values.sum() / max(len(values), 1)


@cache
def _spellings() -> frozenset[str]:
    return frozenset(word_counts()).union(islice(dictionary(), _TRUSTED_RANKS))


@cache
def _word_shares() -> dict[str, float]:
    total = sum(word_counts().values())
    return {word: count / total for word, count in word_counts().items()}


@cache
def bigram_total_and_rarest() -> tuple[int, int]:
    counts = bigram_counts().values()
    return sum(counts), min(counts)
