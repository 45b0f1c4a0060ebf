"""Times CRF training beside the paper's recipe in plain dense NumPy, on simulated play.

The recipe is 8 epochs of SGD over 5,550 submissions. That takes hours, so it is timed on a random
sample of them and extrapolated.
"""

import csv
import time
from pathlib import Path
from random import Random

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.bitext import Bitext
from comprehension.engine.features import FEATURES
from comprehension.engine.likelihood import log_likelihood
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.puzzle import Example
from comprehension.engine.simulation import STRATEGIES, SimulatedLearner, planted_weights
from comprehension.engine.training import fit
from comprehension.engine.vocabulary import Vocabulary

STORIES = Path(__file__).parent.parent / "sample" / "content" / "stories.csv"
LEARNERS, SUBMISSIONS, EPOCHS, SAMPLE = 79, 5_550, 8, 30


def simulated_play(random: Random) -> tuple[list[Example], Vocabulary]:
    rows = list(csv.DictReader(STORIES.read_text(encoding="utf-8").splitlines()))
    english = [row["english"] for row in rows]
    vocabulary, strategies = Vocabulary.build(english=english), list(STRATEGIES)
    learners = [
        SimulatedLearner(str(n), planted_weights(strategies[n % 4], random), vocabulary, random)
        for n in range(LEARNERS)
    ]
    examples: list[Example] = []
    while len(examples) < SUBMISSIONS:
        row, hit = random.choice(rows), len(examples)
        sentence = MacaronicSentence.start(Bitext(row["foreign"], row["english"], row["links"]))
        for puzzle, played in random.choice(learners).play(sentence, hit, "de"):
            examples.append(Example(puzzle, tuple(g.normal for g in played.guesses), (), hit))
    return examples[:SUBMISSIONS], Vocabulary.of(examples, english)


def dense_gradient(
    batch: Batch, local: np.ndarray, guesses: np.ndarray, weights: np.ndarray, pmi: list[np.ndarray]
) -> np.ndarray:
    """One submission's gradient, with word-by-word potentials for its learner's weights."""
    at = [slot.position for slot in batch.slots]
    slots = range(len(at))
    kind = {(i, j): int(at[j] - at[i] == 1) for i in slots for j in slots if i < j}
    potentials = {k: np.exp(np.float32(weights[4 + k]) * pmi[k]) for k in set(kind.values())}
    unary = np.exp(np.tensordot(weights.astype(np.float32), local, axes=1))
    messages = np.ones((len(at), *unary.shape), dtype=np.float32)

    def belief(i: int, without: int | None = None) -> np.ndarray:
        product = unary[i] * messages[[j for j in slots if j != without], i].prod(axis=0)
        return product / product.sum()

    for _ in range(3):
        for (i, j), k in kind.items():
            messages[i, j] = belief(i, without=j) @ potentials[k]
            messages[j, i] = potentials[k] @ belief(j, without=i)

    gradient = sum(local[:, i, guesses[i]] - local[:, i] @ belief(i) for i in slots).astype(float)
    weighted = {k: potential * pmi[k] for k, potential in potentials.items()}
    for (i, j), k in kind.items():
        left, right = belief(i, without=j), belief(j, without=i)
        expected = left @ weighted[k] @ right / (left @ messages[j, i])
        gradient[4 + k] += pmi[k][guesses[i], guesses[j]] - expected
    return gradient


def main() -> None:
    random = Random(0)
    examples, vocabulary = simulated_play(random)
    started = time.perf_counter()
    weights = fit(examples, vocabulary, FEATURES).weights
    ours = time.perf_counter() - started

    pmi = [vocabulary.pmi.same_sentence.toarray(), vocabulary.pmi.adjacent.toarray()]
    plain, disagreements = 0.0, []
    for example in random.sample(examples, SAMPLE):
        batch, own = (
            Batch([example.puzzle], vocabulary, FEATURES),
            weights.of(example.puzzle.learner),
        )
        local, guesses = (
            batch.local_features(),
            np.array([vocabulary.ids[g] for g in example.guesses]),
        )
        started = time.perf_counter()  # The recipe gets its features for free.
        gradient = dense_gradient(batch, local, guesses, own, pmi)
        plain += time.perf_counter() - started
        disagreements.append(np.abs(gradient - log_likelihood(batch, guesses, own).gradient).max())
    recipe = plain / SAMPLE * SUBMISSIONS * EPOCHS

    print(f"{SUBMISSIONS:,} simulated submissions, {len(vocabulary):,} candidate words")
    print(f"Sparse and batched, to convergence: {ours:.1f} s")
    print(f"Plain dense SGD, extrapolated from {SAMPLE} submissions: {recipe:,.0f} s")
    print(f"Ratio: {recipe / ours:,.0f} times as fast")
    print(f"Median difference between the two gradients: {np.median(disagreements):.1e}")


if __name__ == "__main__":
    main()
