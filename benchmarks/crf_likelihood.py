"""Held-out likelihood beside the plain recipe's, on simulated play that is small enough for both.

Both sets of weights are scored by the recipe's own dense inference.
"""

from itertools import cycle
from random import Random

from benchmarks.dense_recipe import DenseRecipe
from benchmarks.texts import sample_stories
from comprehension.engine.bitext import Bitext
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Example
from comprehension.engine.simulation import STRATEGIES, SimulatedLearner, planted_weights
from comprehension.engine.splits import later_hits
from comprehension.engine.training import TrainingSet
from comprehension.engine.vocabulary import Vocabulary

LEARNERS, HITS_EACH, CANDIDATES = 12, 25, 600
LEARNING_RATES = (0.01, 0.03, 0.1)


def main() -> None:
    random, rows = Random(0), sample_stories()[:60]
    english = [row["english"] for row in rows]
    vocabulary, examples = Vocabulary.build(english=english, size=CANDIDATES), []
    for number, strategy in zip(range(LEARNERS), cycle(STRATEGIES)):
        weights = planted_weights(strategy, random)
        learner = SimulatedLearner(str(number), weights, vocabulary, random, "de")
        for hit, row in enumerate(random.sample(rows, HITS_EACH), start=number * HITS_EACH):
            sentence = MacaronicSentence.start(Bitext(row["foreign"], row["english"], row["links"]))
            for puzzle, played in learner.play(sentence, hit):
                examples.append(Example(puzzle, tuple(g.normal for g in played.guesses), (), hit))
    vocabulary = Vocabulary.build({g for e in examples for g in e.guesses}, english, CANDIDATES)
    (train, test), recipe = later_hits(examples), DenseRecipe(vocabulary)

    print(f"{len(examples):,} simulated submissions, {len(vocabulary):,} candidate words")
    print("Held-out log-likelihood, in nats a guess (higher is better):")
    ours = TrainingSet(train, vocabulary, PRESETS["paper"]).fit().model.weights
    print(f"  Lingauge, paper preset: {recipe.log_likelihood(test, ours):.4f}")
    for rate in LEARNING_RATES:
        plain = recipe.log_likelihood(test, recipe.train(train, rate, random))
        print(f"  Plain dense SGD, learning rate {rate}: {plain:.4f}")


if __name__ == "__main__":
    main()
