"""A vector for each piece of a sentence's words, in one space for all languages."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from language.pretrained import load_pretrained
from language.text_encoder import has_bfloat16
from language.threads import map_in_threads

DEFAULT_ALIGNER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Later layers blur the words into the meaning of their sentence.
LAYERS = 6
_WINDOW = 510
_PIECES_A_BATCH = 1024


class Encoded(NamedTuple):
    states: np.ndarray  # A row for each piece.
    word_of_piece: np.ndarray


def aligner_name() -> str:
    """A model on the Hugging Face Hub, or a folder."""
    return os.environ.get("LINGAUGE_ALIGNER") or DEFAULT_ALIGNER


class WordEncoder:
    """It is not cached: texts are added seldom, and it takes hundreds of megabytes."""

    def __init__(self) -> None:
        import torch
        from transformers import AutoModel

        self.tokenizer, self.model = load_pretrained(
            aligner_name(),
            AutoModel,
            "LINGAUGE_ALIGNER",
            num_hidden_layers=LAYERS,
            dtype=torch.bfloat16 if has_bfloat16() else torch.float32,
        )

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Encoded]:
        """A sentence is a list of words, of any length."""
        pieces = self.tokenizer(
            [list(words) for words in sentences],
            is_split_into_words=True,
            add_special_tokens=False,
            split_special_tokens=True,  # A "<mask>" that someone typed stays text.
            verbose=False,
        )
        windows = [
            [tuple(ids[start : start + _WINDOW]) for start in range(0, len(ids) or 1, _WINDOW)]
            for ids in pieces["input_ids"]
        ]
        batches = _batches({window for own in windows for window in own})
        states: dict[tuple[int, ...], np.ndarray] = {}
        for batch, rows in zip(batches, map_in_threads(self._read, batches), strict=True):
            states.update(zip(batch, rows, strict=True))
        return [
            Encoded(
                _centred(np.concatenate([states[window] for window in own])),
                np.array(pieces.word_ids(n), dtype=int),
            )
            for n, own in enumerate(windows)
        ]

    def _read(self, batch: list[tuple[int, ...]]) -> np.ndarray:
        import torch

        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        with torch.inference_mode():
            output = self.model(torch.tensor([[first, *window, last] for window in batch]))
        return output.last_hidden_state[:, 1:-1].float().numpy()


def _batches(windows: set[tuple[int, ...]]) -> list[list[tuple[int, ...]]]:
    """Each holds windows of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for window in sorted(windows):
        by_length[len(window)].append(window)
    batches = []
    for length, alike in by_length.items():
        size = _PIECES_A_BATCH // (length + 2)
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    return batches


def _centred(states: np.ndarray) -> np.ndarray:
    # What all the pieces share is the language and the topic, which tell no two words apart.
    # Dividing by two more keeps something of a sentence that has only one piece.
    return states - states.sum(axis=0) / (len(states) + 2)
