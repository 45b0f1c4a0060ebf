"""Tells which essays of a class are about something else, by their words and word vectors."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from essays.engine.gaming.word_kinds import GRAMMAR_WORDS
from language.bigrams import word_counts
from language.lexicon import dictionary, words_in
from language.stems import stem
from language.vectors import unit, unit_vectors

MIN_CLASS = 8
_MAX_CLASSMATES = 200  # Each essay is compared with no more, so the time is linear.
_MIN_TOPIC_WORDS = 6
_MIN_LEGIBILITY = 0.4
_MIN_OPEN_TASK_WORDS = 4  # "Introduce yourself" names nothing that an answer must.
_ILLEGIBLE_SHARE = 0.4  # Of different words, misspelt.

# A word's weight grows with its rank, up to where misspellings and names set in.
_COMMON_RANK = 100
_RAREST_RANK = 4_000
# The mean of the word vectors and their first principal axes tell frequency and not meaning
# (Mu & Viswanath 2018).
_COMMON_AXES = 2

_SHARED_TASK_OVERLAP = 0.15  # The median overlap of two essays. Mixed tasks give up to about 0.12.
# Shares of what is usual in the class.
_FAR_OVERLAP = 0.45
_FAR_MEANING = 0.78
_VERY_FAR_MEANING = 0.45
_FAR_RELEVANCE = 0.55
_APART_OVERLAP = 0.5
_MOST_APART = 0.25  # If more of the class stand apart, they were set another task.

# The least relevance to the prompt, for an essay of `_FULL_TOPIC_WORDS` or more.
_OPEN_RELEVANCE = 0.2
_ARGUMENT_RELEVANCE = 0.42
_UNNAMED_ARGUMENT_RELEVANCE = 0.7  # With less than `_NAMED_SHARE` of the prompt's own words.
_NAMED_SHARE = 0.15
_FULL_TOPIC_WORDS = 60
_DOUBT = 0.5  # How much less will do for the shortest or worst spelt.
_DENSITY_WEIGHT = 2

# A question to argue fixes the subject. "A day that I remember" leaves it to the writer.
_ARGUMENT = re.compile(
    r"\b(?:(?:dis)?agree|opinions?|argue|position|discuss|(?:dis)?advantages|do you think|"
    r"pros and cons|to what extent)\b|(?:^|[.?] )(?:should|is|are) ",
    re.IGNORECASE,
)
_STORY = re.compile(r"\b(?:story|narrative|any (?:topic|subject)|your choice)\b", re.IGNORECASE)
_INSTRUCTIONS_TEXT = """
    write writing written essay composition article report review letter email story paragraph
    paragraphs text describe explain say saying tell give giving reason reasons example examples
    opinion opinions agree disagree discuss support position words answer specific details include
    including whether statement task question topic least minutes
"""
_INSTRUCTIONS = frozenset(_INSTRUCTIONS_TEXT.split())


class Topics(NamedTuple):
    share_a_task: bool
    off_topic: np.ndarray  # For each essay.


class _Topic(NamedTuple):
    words: list[str]
    weights: np.ndarray
    legibility: float  # From 0 to 1. A misspelt word may have been the very subject.


def topics_of(essays: Iterable[Sequence[str]], prompt: str) -> Topics:
    """`essays` are classmates, each as its words in lower case."""
    topics = [_topic(words) for words in essays]
    task = _topic(word for word in words_in(prompt) if word not in _INSTRUCTIONS)
    sizes = np.array([len(topic.words) for topic in topics])
    legibility = np.array([topic.legibility for topic in topics])
    certainty = legibility * np.minimum(sizes / _FULL_TOPIC_WORDS, 1)
    is_class = len(topics) >= MIN_CLASS
    if not topics or not (is_class or task.words):
        return Topics(False, np.zeros(len(topics), bool))

    meanings, relevance = _meanings_and_relevance(topics, task)
    is_off = relevance < _least_relevance(prompt, task, topics) - _DOUBT * (1 - certainty)
    can_tell = (sizes >= _MIN_TOPIC_WORDS) & (legibility >= _MIN_LEGIBILITY)
    if not is_class:
        return Topics(False, is_off & can_tell)

    classmates = np.unique(np.linspace(0, len(topics) - 1, _MAX_CLASSMATES).round().astype(int))
    overlap = _typical(_overlaps(topics, classmates), classmates)
    meaning = _typical(meanings @ meanings[classmates].T, classmates)
    is_close_knit = (
        np.median(overlap) >= _SHARED_TASK_OVERLAP
        and _below(overlap, _APART_OVERLAP).mean() <= _MOST_APART
    )
    is_far = (
        _below(overlap, _FAR_OVERLAP * legibility) & _below(meaning, _FAR_MEANING) & is_close_knit
    )
    if task.words:
        # An essay like the others answers the prompt as they do, in whatever words.
        is_off &= _below(meaning, _FAR_MEANING) | _below(overlap, _APART_OVERLAP)
        is_far |= _below(meaning, _VERY_FAR_MEANING * certainty) & (not _STORY.search(prompt))
        is_far &= _below(relevance, _FAR_RELEVANCE)
    return Topics(bool(prompt or is_close_knit), (is_off | is_far) & can_tell)


def _least_relevance(prompt: str, task: _Topic, topics: Sequence[_Topic]) -> np.ndarray | float:
    """Minus infinity if the prompt alone cannot tell."""
    if not task.words or _STORY.search(prompt):
        return -np.inf
    if _ARGUMENT.search(prompt):
        is_named = _named_shares(topics, task) >= _NAMED_SHARE
        return np.where(is_named, _ARGUMENT_RELEVANCE, _UNNAMED_ARGUMENT_RELEVANCE)
    return _OPEN_RELEVANCE if len(task.words) >= _MIN_OPEN_TASK_WORDS else -np.inf


def _topic(words: Iterable[str]) -> _Topic:
    ranks, counts = dictionary(), Counter(words)
    kept = [word for word in counts if word in ranks and _is_content(word)]
    rarity = np.log1p(np.minimum([ranks[word] for word in kept], _RAREST_RANK) / _COMMON_RANK)
    misspelt = sum(word.isalpha() and word not in word_counts() for word in counts)
    legibility = max(1 - misspelt / max(len(counts), 1) / _ILLEGIBLE_SHARE, 0)
    return _Topic(kept, rarity * (1 + np.log([counts[word] for word in kept])), legibility)


def _is_content(word: str) -> bool:
    return len(word) > 2 and word.replace("'", "") not in GRAMMAR_WORDS


def _meanings_and_relevance(
    topics: Sequence[_Topic], task: _Topic
) -> tuple[np.ndarray, np.ndarray]:
    """Each essay's mean vector, and the sum of three views of how it bears on the task.

    They are the cosine of the two means, how much of the task has a near word in the essay, and how
    much of the essay has one in the task.
    """
    task_vectors = _vectors(task.words)
    task_meaning = unit(task.weights @ task_vectors)
    meanings = np.zeros((len(topics), len(task_meaning)), np.float32)
    relevance = np.zeros(len(topics))
    for row, topic in enumerate(topics):
        vectors = _vectors(topic.words)
        meanings[row] = unit(topic.weights @ vectors)
        if task.words and topic.words:
            cosines = (task_vectors @ vectors.T).clip(min=0)
            # The powers discount the small cosines that any two words have.
            coverage = np.average(cosines.max(axis=1) ** 2, weights=task.weights)
            density = np.average(cosines.max(axis=0) ** 3, weights=topic.weights)
            relevance[row] = meanings[row] @ task_meaning + coverage + _DENSITY_WEIGHT * density
    return meanings, relevance


def _named_shares(topics: Sequence[_Topic], task: _Topic) -> np.ndarray:
    stems = [stem(word, "en") for word in task.words]
    used = ({stem(word, "en") for word in topic.words} for topic in topics)
    is_named = [[word in words for word in stems] for words in used]
    return np.average(is_named, axis=1, weights=task.weights)


def _overlaps(topics: Sequence[_Topic], classmates: np.ndarray) -> np.ndarray:
    """The cosines of weighted bags of stems."""
    from scipy.sparse import csr_array

    column_of: dict[str, int] = {}
    columns = [
        column_of.setdefault(stem(word, "en"), len(column_of))
        for topic in topics
        for word in topic.words
    ]
    rows = np.repeat(np.arange(len(topics)), [len(topic.words) for topic in topics])
    weights = np.concatenate([topic.weights for topic in topics])
    bags = csr_array((weights, (rows, columns)), shape=(len(topics), len(column_of)))
    lengths = np.sqrt((bags * bags).sum(axis=1)).clip(min=1e-9)
    return (bags @ bags[classmates].T).toarray() / lengths[:, None] / lengths[classmates]


def _typical(similarities: np.ndarray, classmates: np.ndarray) -> np.ndarray:
    """The median over classmates, so that a few who stray together cannot vouch for each other."""
    similarities[classmates, np.arange(len(classmates))] = np.nan
    return np.nanmedian(similarities, axis=1)


def _below(values: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    return values < share * np.median(values)


def _vectors(words: Sequence[str]) -> np.ndarray:
    mean, axes = _common_part()
    raw = unit_vectors(words)
    centred = (raw - mean) * raw.any(axis=1, keepdims=True)
    return unit(centred - centred @ axes.T @ axes)


@cache
def _common_part() -> tuple[np.ndarray, np.ndarray]:
    words = list(filter(_is_content, islice(dictionary(), _RAREST_RANK)))
    weights = 1 / (np.arange(len(words), dtype=np.float32) + _COMMON_RANK)
    vectors = unit_vectors(words)
    mean = weights @ vectors / weights.sum()
    centred = vectors - mean
    _, axes = np.linalg.eigh((centred.T * weights) @ centred)
    return mean, np.ascontiguousarray(axes.T[-_COMMON_AXES:])
