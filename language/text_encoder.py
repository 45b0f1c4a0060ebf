"""What a middle layer of the pretrained encoder makes of each token of a text, however long."""

import hashlib
import threading
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from language.pretrained import encoder_name, load_pretrained, resident

# Later layers turn from how a text is written to which word a mask hides, and cost a third more.
LAYERS = 8
_WINDOW = 510
_OVERLAP = 24  # Tokens of context on each side of a cut.

_loading = threading.Lock()


class Encoded(NamedTuple):
    starts: np.ndarray  # Each token's first character.
    states: np.ndarray  # A row for each token.


def encode(text: str) -> Encoded:
    """Texts are not batched: padding would make the result depend on the others. Use threads."""
    return _loaded().encode(text)


def fingerprint() -> str:
    """Tells encoders apart by their weights, whatever name or folder they were loaded from."""
    import torch

    weights = _loaded().model.get_input_embeddings().weight[:1000].detach()
    return hashlib.sha256(weights.to(torch.bfloat16).float().numpy().tobytes()).hexdigest()[:12]


def has_bfloat16() -> bool:
    """Elsewhere PyTorch emulates it, which is slower than float32."""
    import torch

    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


class _Encoder:
    def __init__(self, name: str) -> None:
        import torch
        from transformers import AutoModel

        dtype = torch.bfloat16 if has_bfloat16() else torch.float32
        self.tokenizer, self.model = load_pretrained(
            name, AutoModel, num_hidden_layers=LAYERS, dtype=dtype
        )
        self._tokenizing = threading.Lock()

    def encode(self, text: str) -> Encoded:
        import torch

        with self._tokenizing:  # Each call sets options on the shared tokeniser.
            pieces = self.tokenizer(
                text,
                add_special_tokens=False,
                split_special_tokens=True,  # A "<mask>" that someone typed stays text.
                return_offsets_mapping=True,
                verbose=False,
            )
        tokens, width = pieces["input_ids"], self.model.config.hidden_size
        states = np.zeros((len(tokens), width), np.float32)
        for start, end in _cuts(len(tokens)):
            first = max(start - _OVERLAP, 0)
            window = tokens[first : end + _OVERLAP]
            framed = [self.tokenizer.cls_token_id, *window, self.tokenizer.sep_token_id]
            with torch.inference_mode():
                output = self.model(torch.tensor([framed])).last_hidden_state[0, 1:]
            states[start:end] = output[start - first : end - first].float().numpy()
        starts = np.array([start for start, _ in pieces["offset_mapping"]], dtype=int)
        return Encoded(starts, states)


def _cuts(token_count: int) -> Iterator[tuple[int, int]]:
    """Equal parts, each of which fits a window with its overlaps."""
    parts = -(-token_count // (_WINDOW if token_count <= _WINDOW else _WINDOW - 2 * _OVERLAP))
    return pairwise(np.linspace(0, token_count, parts + 1).astype(int).tolist())


def _loaded() -> _Encoder:
    with _loading:
        return _encoder(encoder_name())


@resident
def _encoder(name: str) -> _Encoder:
    return _Encoder(name)
