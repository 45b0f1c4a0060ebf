"""A list of English words, laid out for comparing foreign words with all of them at once."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial, wraps

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy import sparse

from comprehension.engine.alignment import align
from comprehension.engine.recent_rows import Key, RecentRows
from language.lexicon import DICTIONARY_SIZE, dictionary, in_english_letters, looks_inflected
from language.phonemes import LIKENESS, phoneme_numbers
from language.vectors import unit_vectors

_MOST_PHONEMES = 20
# Words of about one length are aligned together, side by side.
_WORDS_PER_BLOCK = 256
# Fewer candidates are soon measured, and are usually made for one prediction.
_WORTH_REMEMBERING = 1_000
_RECENT = RecentRows(most_bytes=64 * 2**20)  # About 600 foreign words.

_Measure = Callable[["Candidates", Sequence[Key]], np.ndarray]


def _remembered(measure: _Measure[Key]) -> _Measure[Key]:
    @wraps(measure)
    def table(words: "Candidates", keys: Sequence[Key]) -> np.ndarray:
        if len(words) < _WORTH_REMEMBERING or not keys:
            return measure(words, keys)
        return _RECENT.table((words.identity, measure), keys, partial(measure, words))

    return table


class Candidates:
    """Methods give strings by candidates. A symbol is spelt and sounded as the empty string."""

    def __init__(self, spellings: Sequence[str], sounds: Sequence[str]) -> None:
        self.spellings, self.sounds = list(spellings), list(sounds)
        self.identity = object()  # It may outlive these, and keeps none of their tables alive.

    def __len__(self) -> int:
        return len(self.spellings)

    @_remembered
    def spelt_like(self, spellings: Sequence[str]) -> np.ndarray:
        return _levenshtein_likeness(spellings, self.spellings)

    @_remembered
    def sounding_like(self, sounds: Sequence[str]) -> np.ndarray:
        return _levenshtein_likeness(sounds, self.sounds)

    @_remembered
    def shared_trigrams(self, spellings: Sequence[str]) -> np.ndarray:
        """Dice's coefficient over runs of three letters, the two ends of a word included."""
        ids, holders, sizes = self._trigram_index
        table = np.zeros((len(spellings), len(self)), dtype=np.float32)
        for row, spelling in zip(table, spellings, strict=True):
            trigrams = _trigrams(spelling)
            for number in (ids[trigram] for trigram in trigrams if trigram in ids):
                row[holders.indices[holders.indptr[number] : holders.indptr[number + 1]]] += 2
            row /= sizes + max(len(trigrams), 1)
        return table

    @_remembered
    def aligned_sounds(self, sounds: Sequence[str]) -> np.ndarray:
        """The best alignment's score, in which like phonemes count and loose ends cost little."""
        table = np.zeros((len(sounds), len(self)), dtype=np.float32)
        for row, sound in zip(table, sounds, strict=True):
            if sound:
                align(LIKENESS[phoneme_numbers(sound[:_MOST_PHONEMES])], *self._phonemes, row)
        return table

    def same_first_sound(self, sounds: Sequence[str]) -> np.ndarray:
        firsts = np.array([ord(sound[0]) if sound else -1 for sound in sounds])
        return firsts[:, None] == self._first_sounds

    def length_gap(self, spellings: Sequence[str]) -> np.ndarray:
        """|log| of the ratio of lengths, or 0 for a word with no Latin letter."""
        lengths = np.array([[len(in_english_letters(word))] for word in spellings], np.float32)
        return np.abs(self.log_lengths - np.log(lengths.clip(min=1))) * (lengths > 0)

    def cosines(self, directions: np.ndarray) -> np.ndarray:
        return directions @ self.vectors.T

    @_remembered
    def meaning_like(self, meanings: Sequence[tuple[str, ...]]) -> np.ndarray:
        """The cosine with the mean direction of each meaning's words."""
        directions = np.array([unit_vectors(words).sum(axis=0) for words in meanings])
        directions /= np.linalg.norm(directions, axis=1, keepdims=True).clip(min=1e-9)
        # One at a time: a product of matrices rounds a row by which others come with it.
        return np.array([self.vectors @ direction for direction in directions])

    @cached_property
    def vectors(self) -> np.ndarray:
        return unit_vectors(self.spellings)

    @cached_property
    def ranks(self) -> np.ndarray:
        ranks = dictionary()
        return np.array([ranks.get(word, DICTIONARY_SIZE) for word in self.spellings])

    @cached_property
    def log_lengths(self) -> np.ndarray:
        return np.log(self._each(len).clip(min=1))

    @cached_property
    def inflected(self) -> np.ndarray:
        return self._each(looks_inflected)

    def _each(self, measure: Callable[[str], float]) -> np.ndarray:
        return np.array(list(map(measure, self.spellings)), dtype=np.float32)

    @cached_property
    def _first_sounds(self) -> np.ndarray:
        return np.array([ord(sound[0]) if sound else 0 for sound in self.sounds])

    @cached_property
    def _trigram_index(self) -> tuple[dict[str, int], sparse.csr_array, np.ndarray]:
        ids: dict[str, int] = {}
        own = [[ids.setdefault(t, len(ids)) for t in _trigrams(word)] for word in self.spellings]
        sizes = np.array(list(map(len, own)))
        columns = np.array([number for numbers in own for number in numbers], dtype=int)
        cells = columns, np.repeat(np.arange(len(self)), sizes)
        holders = sparse.csr_array((np.ones(len(columns)), cells), (len(ids) + 1, len(self)))
        return ids, holders, sizes.astype(np.float32)

    @cached_property
    def _phonemes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
        """Phonemes by words, shortest word first, with each word's length and number."""
        sounds = [sound[:_MOST_PHONEMES] for sound in self.sounds]
        lengths = np.array(list(map(len, sounds)))
        table = np.zeros((len(self), _MOST_PHONEMES), dtype=np.uint8)
        table[np.arange(_MOST_PHONEMES) < lengths[:, None]] = phoneme_numbers("".join(sounds))
        order = np.argsort(lengths, kind="stable")
        return np.ascontiguousarray(table[order].T), lengths[order], order, _WORDS_PER_BLOCK


def _levenshtein_likeness(strings: Sequence[str], candidates: Sequence[str]) -> np.ndarray:
    """Equation 3: 1 - lev(e, f) / max(|e|, |f|)."""
    scorer = Levenshtein.normalized_similarity
    return process.cdist(strings, candidates, scorer=scorer, dtype=np.float32)


def _trigrams(word: str) -> set[str]:
    padded = f"^{in_english_letters(word)}$"
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
