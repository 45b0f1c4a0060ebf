"""Trains a course's comprehension model."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from importlib.metadata import version as package_version
from typing import Any
from zlib import crc32

import numpy as np
from django.core.exceptions import ValidationError

from comprehension import contexts
from comprehension.apps import EVALUATE_JOB, KIND
from comprehension.engine.clusters import MIN_HITS, find_clusters
from comprehension.engine.metrics import loss_by_hit, outcomes, summarise
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.presets import DEFAULT_PRESET, PRESETS
from comprehension.engine.puzzle import Example
from comprehension.engine.splits import later_hits
from comprehension.engine.stored import FORMAT_VERSION, from_stored, to_stored
from comprehension.engine.training import Fit, TrainingSet, vocabulary_for
from comprehension.engine.vocabulary import MIN_CANDIDATES, SYMBOLS
from comprehension.examples import course_english, course_examples, learner_key
from comprehension.models import Hit
from comprehension.predictions import load_model
from comprehension.strategies import Strategies
from language import vectors
from language.cooccurrence import corpus_files
from language.lexicon import dictionary, words_in
from language.pretrained import encoder_name, released_after, unload_models
from lms import jobs
from lms.figures import Metric
from lms.model_files import StoredModel
from lms.models import Course, ModelVersion, Predictor
from lms.training import FEWEST_COMPARISONS, Trained, Trainer, fingerprint

MIN_SUBMISSIONS = 20
MIN_GUESSES_TO_REPORT = 100
# Training tests on a sample. The job that follows it tests on all the later HITs.
MOST_HITS_TESTED = 120
# In nats a guess. Two fits to the same data differ by less, and no teacher could tell them apart.
_HARMLESS_LOSS = 0.02
# Submissions. A fit to so many takes as much memory as the pretrained models, which lie idle.
_NEEDS_ROOM = 2_500


@released_after()
def train(course: Course, preset: str, live: ModelVersion | None, report: jobs.Report) -> Trained:
    report("Reading submissions", 0)
    examples = course_examples(course)
    if len(examples) < MIN_SUBMISSIONS:
        raise ValidationError(
            f"Training needs at least {MIN_SUBMISSIONS} submissions, and this course has "
            f"{len(examples)}. Let learners play a few sentences first."
        )
    if PRESETS[preset].reads_context:
        examples = contexts.with_fillers(course, examples, lambda n: report(contexts.STAGE, n / 10))
    if len(examples) >= _NEEDS_ROOM:
        unload_models()
    run = _Run(course, examples, preset, report)

    report("Testing on their later sentences", 0.7)
    held_out = outcomes(run.model, run.data.classmates.inform_all(_sample(run.held_out)))
    metrics, losses = summarise(held_out), loss_by_hit(held_out)
    if len(held_out) < MIN_GUESSES_TO_REPORT:
        metrics = {"guesses": len(held_out)}
    extra_losses = _extra_losses(course, run, losses, live) if live else []
    report("Fitting on all submissions", 0.8)
    run.hold_out_only(set())

    report("Grouping learners", 0.97)
    tested = {"last_hit": max(e.hit for e in examples), "held_out_losses": _rounded(losses)}
    return Trained(
        StoredModel(*to_stored(run.fit.model)),
        FORMAT_VERSION,
        fingerprint((e.puzzle.learner, e.hit, e.guesses) for e in examples),
        _resources(preset),
        metrics | {"submissions": len(examples), "regularisation": run.fit.regularisation},
        _findings(course, run.fit, live) | tested,
        [loss - _HARMLESS_LOSS for loss in extra_losses],
    )


class _Run:
    """Fits on each learner's earlier HITs, and then takes in the later ones."""

    def __init__(
        self, course: Course, examples: Sequence[Example], preset: str, report: jobs.Report
    ) -> None:
        def progress(done: float) -> None:
            report("Fitting on each learner's earlier sentences", 0.15 + 0.4 * done)

        progress(0)
        earlier, self.held_out = later_hits(examples)
        english = course_english(course)
        vocabulary = vocabulary_for(examples, PRESETS[preset], english)
        self.data = TrainingSet(earlier, vocabulary, PRESETS[preset], progress)
        self.fit = self.data.fit()
        self._course_words = {word for sentence in english for word in words_in(sentence)}

    @property
    def model(self) -> ComprehensionModel:
        """Without any rare word that only a held-out guess brought into the vocabulary."""
        known = self._course_words.union(SYMBOLS, *self.data.classmates.counts.values())
        ranks, guesses = dictionary(), {g for example in self.held_out for g in example.guesses}
        rare = {word for word in guesses - known if ranks.get(word, np.inf) >= MIN_CANDIDATES}
        return replace(self.fit.model, vocabulary=self.fit.model.vocabulary.without(rare))

    def hold_out_only(self, hits: Collection[int]) -> None:
        if more := [example for example in self.held_out if example.hit not in hits]:
            self.held_out = [example for example in self.held_out if example.hit in hits]
            self.data.add(more)
            self.fit = self.data.fit(start=self.fit)


def _extra_losses(
    course: Course, run: _Run, losses: dict[int, float], live: ModelVersion
) -> list[float]:
    """The new model's loss less the live one's, on HITs that neither had learned from."""
    before = live.findings.get("held_out_losses", {})
    in_common = [loss - before[str(hit)] for hit, loss in losses.items() if str(hit) in before]
    contest = {example.hit for example in run.held_out if example.hit > live.findings["last_hit"]}
    if len(contest) < max(len(in_common), FEWEST_COMPARISONS):
        return in_common
    # The live version learned from the other later HITs, so its rival must too.
    run.hold_out_only(contest)
    unseen, rival = run.data.classmates.inform_all(_sample(run.held_out)), load_model(live)
    if rival.uses("language_model"):
        unseen = contexts.with_fillers(course, unseen, lambda _: None)
    new, old = (loss_by_hit(outcomes(model, unseen)) for model in (run.model, rival))
    return [new[hit] - old[hit] for hit in new]


def _sample(examples: Sequence[Example]) -> list[Example]:
    """Whole HITs, and as far as may be the same ones as in the last run."""
    hits = sorted({example.hit for example in examples}, key=lambda hit: crc32(b"%d" % hit))
    chosen = set(hits[:MOST_HITS_TESTED])
    return [example for example in examples if example.hit in chosen]


def _findings(course: Course, fitted: Fit, live: ModelVersion | None) -> dict[str, Any]:
    """Of the weights, only those that each learner has their own of."""
    tallies = {
        learner_key(learner): tally
        for learner, tally in Hit.objects.filter(learner__course=course).tallies().items()
    }
    features, weights = fitted.model.features, fitted.model.weights
    kept = [number for number, feature in enumerate(features) if feature.personal]
    personal = {key: own[kept] for key, own in weights.personal.items()}
    regulars = {key: own for key, own in personal.items() if tallies.get(key, [0])[0] >= MIN_HITS}
    information, clusters = fitted.information[np.ix_(kept, kept)], []
    known = Strategies(course, live).groups if live else []
    previous, names = {g.id: g.keys for g in known}, {g.id: g.name for g in known}
    for cluster in find_clusters(regulars, fitted.guesses, information, previous):
        counts, points = np.array([tallies[key] for key in cluster.learners]).T
        clusters.append(
            {
                "id": cluster.id,
                "earlier_name": names.get(cluster.id, ""),
                "learners": cluster.learners,
                "centre": cluster.centre.tolist(),
                "points_per_hit": np.average(points, weights=counts),
            }
        )
    return {
        "features": [features[number].name for number in kept],
        "shared": weights.shared[kept].tolist(),
        "personal": {key: own.round(4).tolist() for key, own in personal.items()},
        "influence": np.sqrt(np.diag(information).clip(min=0)).tolist(),
        "regulars": sorted(regulars),
        "clusters": clusters,
    }


def _rounded(losses: dict[int, float]) -> dict[str, float]:
    return {str(hit): round(loss, 3) for hit, loss in losses.items()}


def _resources(preset: str) -> dict[str, str]:
    corpus = ", ".join(f"{path.name} ({path.stat().st_size} bytes)" for path in corpus_files())
    packages = {name: package_version(name) for name in ("pocketsphinx", "symspellpy", "wordfreq")}
    encoder = {"encoder": encoder_name()} if PRESETS[preset].reads_context else {}
    return packages | encoder | {"vectors": vectors.VERSION, "corpus": corpus or "none"}


TRAINER = Trainer(
    train,
    from_stored,
    PRESETS,
    DEFAULT_PRESET,
    metrics=[
        Metric("submissions", "Submissions", ",.0f"),
        Metric("guesses", "Held-out guesses", ",.0f"),
        Metric("recall_at_1", "Recall at 1", ".1%"),
        Metric("recall_at_25", "Recall at 25", ".1%"),
        Metric("recall_at_50", "Recall at 50", ".1%"),
        Metric("expected_qc", "Expected quality correlation", ".3f"),
        Metric("best_qc", "1-best quality correlation", ".3f"),
        Metric("log_likelihood", "Log-likelihood a guess", ".2f"),
        Metric("predicted_share_right", "Predicted share right", ".1%"),
        Metric("share_right", "True share right", ".1%"),
    ],
    # A version that is rolled back to may never have been evaluated.
    went_live=lambda course: jobs.enqueue(EVALUATE_JOB, Predictor.objects.of(course, KIND)),
    follow_up=EVALUATE_JOB,
)
