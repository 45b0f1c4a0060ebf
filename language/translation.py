"""Drafts English translations with a local model."""

import os
from collections.abc import Iterator, Sequence

from language.pretrained import load_pretrained

DEFAULT_TRANSLATOR = "Helsinki-NLP/opus-mt-{language}-en"
_SENTENCES_A_BATCH = 8
_MOST_PIECES = 256


def translator_name(language: str) -> str:
    """A model on the Hugging Face Hub, or a folder. `{language}` stands for a code such as pt."""
    name = os.environ.get("LINGAUGE_TRANSLATOR") or DEFAULT_TRANSLATOR
    return name.replace("{language}", language.split("-")[0])


def translate(sentences: Sequence[str], language: str, language_name: str) -> Iterator[str]:
    """In order. The model is held only until the last one is done."""
    from transformers import AutoModelForSeq2SeqLM

    tokenizer, model = load_pretrained(
        translator_name(language),
        AutoModelForSeq2SeqLM,
        "LINGAUGE_TRANSLATOR",
        # An opus-mt model may have only PyTorch's format, which loads as weights and runs no code.
        use_safetensors=None,
    )
    # The T5 family does many tasks, and must be told which.
    is_general = "t5" in model.config.model_type
    prompt = f"translate {language_name} to English: " if is_general else ""
    for start in range(0, len(sentences), _SENTENCES_A_BATCH):
        batch = [prompt + sentence for sentence in sentences[start : start + _SENTENCES_A_BATCH]]
        pieces = tokenizer(
            batch, return_tensors="pt", padding=True, truncation=True, max_length=_MOST_PIECES
        )
        # A model that falls into repeating itself is stopped.
        longest = min(2 * pieces["input_ids"].shape[1] + 10, _MOST_PIECES)
        drafts = model.generate(**pieces, max_new_tokens=longest, do_sample=False)
        yield from tokenizer.batch_decode(drafts, skip_special_tokens=True)
