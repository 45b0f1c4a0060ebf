"""Times parsing and encoding against the plain way, and checks that both read the same.

The plain way is spaCy's whole pipeline and the whole float32 encoder, an essay at a time, on every
core. Run `python -m benchmarks.essay_analysis`.
"""

import os
from time import perf_counter

import numpy as np
import spacy
import torch
from transformers import AutoModel

from essays.engine.analysis import analyse
from essays.engine.parsing import normalise
from essays.engine.probing.anchors import anchors
from essays.engine.probing.probe_training import probes_for
from language import parser, text_encoder
from language.cache import cache_folder
from language.pretrained import encoder_name, load_pretrained

ESSAYS = 32
REPEATS = 2


def main() -> None:
    # Each fits one window, which the plain way needs.
    texts = [normalise(a.text) for a in anchors() if 280 <= len(a.text.split()) <= 350][:ESSAYS]
    list(analyse(texts[:2]))
    pipeline = spacy.load(cache_folder() / parser.VERSION)
    tokenizer, model = load_pretrained(encoder_name(), AutoModel, dtype=torch.float32)

    def plainly(text: str) -> np.ndarray:
        pipeline(text)
        with torch.inference_mode():
            tokens = tokenizer(text, return_tensors="pt", truncation=True)
            layers = model(**tokens, output_hidden_states=True).hidden_states
        return layers[text_encoder.LAYERS][0, 1:-1].mean(dim=0).numpy()

    plain_seconds, our_seconds = [], []
    for _ in range(REPEATS):
        torch.set_num_threads(os.cpu_count() or 1)
        start = perf_counter()
        means = np.array([plainly(text) for text in texts])
        plain_seconds.append(perf_counter() - start)
        torch.set_num_threads(1)
        start = perf_counter()
        analyses = list(analyse(texts))
        our_seconds.append(perf_counter() - start)

    exact = probes_for(text_encoder.fingerprint()).level(means)
    gap = np.abs(exact - [analysis.encoding.level for analysis in analyses]).max()
    precision = "bfloat16" if text_encoder.has_bfloat16() else "float32"
    print(f"{len(texts)} model-written essays of about 300 words, the faster of {REPEATS} runs")
    print(f"Plain     {min(plain_seconds):6.2f} s")
    print(f"Lingauge  {min(our_seconds):6.2f} s in {precision}")
    print(f"Ratio: {min(plain_seconds) / min(our_seconds):.1f}x")
    print(f"Largest difference in an essay's level, on the scale of 1 to 6: {gap:.3f}")


if __name__ == "__main__":
    main()
