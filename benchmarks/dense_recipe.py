"""The paper's training recipe in plain dense NumPy: SGD, with word-by-word potentials."""

from collections.abc import Sequence
from random import Random

import numpy as np

from comprehension.engine.batch import Batch
from comprehension.engine.classmates import ClassHabits
from comprehension.engine.features import features_in
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Example
from comprehension.engine.scoring import LocalFeatures
from comprehension.engine.training import REGULARISATION
from comprehension.engine.vocabulary import Vocabulary
from comprehension.engine.weights import Weights

EPOCHS = 8
FEATURES = features_in(PRESETS["paper"].groups)


class DenseRecipe:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        tables = vocabulary.pmi.same_sentence, vocabulary.pmi.adjacent
        self.pmi = [table.toarray().astype(float) for table in tables]

    def local_features(self, example: Example) -> np.ndarray:
        """Slots by candidates by features. The recipe gets these for free."""
        batch = Batch.of_puzzles([example.puzzle], self.vocabulary, ClassHabits.unknown())
        shape = len(batch.slots), len(self.vocabulary)
        values = LocalFeatures(batch, FEATURES).at(*np.indices(shape).reshape(2, -1))
        return values.reshape(*shape, -1).astype(float)

    def step(
        self, example: Example, local: np.ndarray, weights: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """Three iterations of belief propagation: the guesses' log marginals, and the gradient."""
        guesses = [self.vocabulary.ids[guess] for guess in example.guesses]
        at, slots = [slot.position for slot in example.puzzle.slots], range(len(guesses))
        kind = {(i, j): int(at[j] - at[i] == 1) for i in slots for j in slots if i < j}
        potentials = {k: np.exp(weights[4 + k] * self.pmi[k]) for k in set(kind.values())}
        unary = np.exp(local @ weights)
        messages = np.ones((len(at), *unary.shape))

        def belief(i: int, without: int | None = None) -> np.ndarray:
            product = unary[i] * messages[[j for j in slots if j != without], i].prod(axis=0)
            return product / product.sum()

        for _ in range(3):
            for (i, j), k in kind.items():
                messages[i, j] = belief(i, without=j) @ potentials[k]
                messages[j, i] = potentials[k] @ belief(j, without=i)

        gradient = np.sum([local[i, guesses[i]] - belief(i) @ local[i] for i in slots], axis=0)
        weighted = {k: potential * self.pmi[k] for k, potential in potentials.items()}
        for (i, j), k in kind.items():
            left, right = belief(i, without=j), belief(j, without=i)
            expected = left @ weighted[k] @ right / (left @ messages[j, i])
            gradient[4 + k] += self.pmi[k][guesses[i], guesses[j]] - expected
        return sum(np.log(belief(i)[guesses[i]]) for i in slots), gradient

    def train(self, examples: Sequence[Example], rate: float, random: Random) -> Weights:
        shared = np.zeros(len(FEATURES))
        personal = {example.puzzle.learner: np.zeros(len(FEATURES)) for example in examples}
        prepared = [(example, self.local_features(example)) for example in examples]
        decay = 2 * REGULARISATION / len(examples)
        for epoch in range(EPOCHS):
            step_size = rate / (1 + epoch)
            for example, local in random.sample(prepared, len(prepared)):
                own = personal[example.puzzle.learner]
                _, gradient = self.step(example, local, shared + own)
                shared += step_size * (gradient - decay * shared)
                own += step_size * (gradient - decay * len(personal) * own)
        return Weights(shared, personal)

    def log_likelihood(self, examples: Sequence[Example], weights: Weights) -> float:
        """The mean, in nats a guess."""
        total = sum(
            self.step(e, self.local_features(e), weights.of(e.puzzle.learner))[0] for e in examples
        )
        return total / sum(len(example.guesses) for example in examples)
