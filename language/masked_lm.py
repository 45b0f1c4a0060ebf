"""Which English words a masked language model expects in the gaps of a sentence."""

import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version as package_version

import numpy as np

from language.lexicon import DICTIONARY_SIZE, dictionary, is_function_word, words_in
from language.pretrained import encoder_name, load_pretrained, resident
from language.threads import map_in_threads
from language.vectors import unit_vectors

FILLERS_PER_GAP = 128
# A word's rank in `dictionary()`, the log of its chance among the dictionary's words, and its
# mean cosine with the sentence's content words, less the average for the gap.
FILLER = np.dtype([("rank", "<u4"), ("log_chance", "<f2"), ("relatedness", "<f2")])
_TOKENS_PER_BATCH = 512

# The text before, between and after the gaps.
Gapped = tuple[str, ...]


def cache_key(sentence: Gapped) -> str:
    """Changes with anything that changes the sentence's fillers."""
    described = [encoder_name(), _word_list_version(), FILLERS_PER_GAP, sentence]
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


def fillers_from(data: bytes, sentence: Gapped) -> np.ndarray | None:
    """None if the data is damaged."""
    if len(data) != (len(sentence) - 1) * FILLERS_PER_GAP * FILLER.itemsize:
        return None
    fillers = np.frombuffer(data, FILLER).reshape(-1, FILLERS_PER_GAP)
    return fillers if fillers["rank"].max() < DICTIONARY_SIZE else None


def fill_gaps(sentences: Sequence[Gapped]) -> Iterator[tuple[int, np.ndarray]]:
    """Each sentence's index with its fillers, gaps by likeliest words, in no set order."""
    if not sentences:
        return
    encoder = _encoder(encoder_name())
    by_length = defaultdict(list)
    for index, sentence in enumerate(sentences):
        tokens = encoder.tokens(sentence)
        by_length[len(tokens)].append((index, tokens))
    batches = [
        alike[start : start + size]
        for length, alike in by_length.items()  # Equal lengths need no padding.
        for size in [max(_TOKENS_PER_BATCH // length, 1)]
        for start in range(0, len(alike), size)
    ]
    filled = map_in_threads(lambda batch: encoder.fill([tokens for _, tokens in batch]), batches)
    for batch, gaps in zip(batches, filled, strict=True):
        ends = np.cumsum([len(sentences[index]) - 1 for index, _ in batch])
        for (index, _), fillers in zip(batch, np.split(gaps, ends[:-1]), strict=True):
            fillers["relatedness"] = _relatedness(fillers["rank"], sentences[index])
            yield index, fillers


def _relatedness(ranks: np.ndarray, sentence: Gapped) -> np.ndarray:
    content = [
        w for w in words_in(" ".join(sentence)) if w in dictionary() and not is_function_word(w)
    ]
    topic = unit_vectors(content).sum(axis=0) / max(len(content), 1)
    words = _by_rank()
    cosines = (unit_vectors([words[rank] for rank in ranks.flat]) @ topic).reshape(ranks.shape)
    return cosines - cosines.mean(axis=1, keepdims=True)


class _Encoder:
    def __init__(self, name: str) -> None:
        import torch
        from transformers import AutoModelForMaskedLM

        self.tokenizer, self.model = load_pretrained(name, AutoModelForMaskedLM)
        # The output layer is a third of the work, and only the gaps need it.
        self._batch = threading.local()
        self.model.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs: inputs[0][self._batch.is_gap]
        )
        # A word counts if it is one token, in lower case or with a capital.
        words = _by_rank()
        spellings = [f" {word}" for word in words] + [f" {word.title()}" for word in words]
        ranks = {
            pieces[0]: number % len(words)
            for number, pieces in enumerate(self._pieces(spellings))
            if len(pieces) == 1 and pieces[0] != self.tokenizer.unk_token_id
        }
        self.word_tokens = torch.tensor(list(ranks))
        self.ranks, word_of = np.unique(list(ranks.values()), return_inverse=True)
        self.word_of = torch.from_numpy(word_of)

    def tokens(self, sentence: Gapped) -> list[int]:
        # A gap holds the space before it. Only punctuation clings to the end of one.
        first, *rest = map(str.strip, sentence)
        texts = [first, *(f" {text}" if text[:1].isalnum() else text for text in rest)]
        room = self.tokenizer.model_max_length - 2 - (len(sentence) - 1)
        pieces = self._pieces(texts)
        if sum(map(len, pieces)) > room:
            keep = room // len(pieces)
            pieces = [pieces[0][-keep:], *(piece[:keep] for piece in pieces[1:])]
        joined = [token for piece in pieces for token in (*piece, self.tokenizer.mask_token_id)]
        return [self.tokenizer.cls_token_id, *joined[:-1], self.tokenizer.sep_token_id]

    def fill(self, rows: Sequence[Sequence[int]]) -> np.ndarray:
        import torch

        tokens = torch.tensor(rows)
        self._batch.is_gap = tokens == self.tokenizer.mask_token_id
        with torch.inference_mode():
            chances = self.model(tokens).logits[:, self.word_tokens].softmax(dim=1)
            by_word = torch.zeros(len(chances), len(self.ranks))
            likeliest = by_word.index_add_(1, self.word_of, chances).topk(FILLERS_PER_GAP)
        fillers = np.empty(tuple(likeliest.values.shape), dtype=FILLER)
        fillers["rank"] = self.ranks[likeliest.indices.numpy()]
        fillers["log_chance"] = likeliest.values.log().numpy()
        return fillers

    def _pieces(self, texts: list[str]) -> list[list[int]]:
        # A "<mask>" that someone typed stays text.
        return self.tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]


@resident
def _encoder(name: str) -> _Encoder:
    return _Encoder(name)


@cache
def _by_rank() -> list[str]:
    return list(dictionary())


@cache
def _word_list_version() -> str:
    return package_version("wordfreq")
