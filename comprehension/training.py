"""Trains a course's comprehension model."""

from collections.abc import Sequence
from importlib.metadata import version as package_version
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

from comprehension.engine.clusters import MIN_HITS, find_clusters
from comprehension.engine.features import features_in
from comprehension.engine.metrics import extra_loss_by_hit, outcomes, summarise
from comprehension.engine.model import FORMAT_VERSION, ComprehensionModel
from comprehension.engine.presets import DEFAULT_PRESET, PRESETS
from comprehension.engine.puzzle import Example
from comprehension.engine.splits import later_hits
from comprehension.engine.training import Fit, fit
from comprehension.engine.vocabulary import Vocabulary
from comprehension.examples import course_english, course_examples, learner_key
from comprehension.models import Hit
from comprehension.predictions import load_model
from language import vectors
from language.cooccurrence import corpus_files
from lms.jobs import Report
from lms.model_files import StoredModel
from lms.models import Course, ModelVersion
from lms.training import FEWEST_COMPARISONS, Metric, Trained, Trainer, fingerprint

MIN_SUBMISSIONS = 20
MIN_GUESSES_TO_REPORT = 100


def train(course: Course, preset: str, live: ModelVersion | None, report: Report) -> Trained:
    report("Reading submissions", 0)
    examples, english = course_examples(course), course_english(course)
    if len(examples) < MIN_SUBMISSIONS:
        raise ValidationError(
            f"Training needs at least {MIN_SUBMISSIONS} submissions, and this course has "
            f"{len(examples)}. Let learners play a few sentences first."
        )

    fits: list[Fit] = []

    def fit_model(
        data: Sequence[Example], stage: str, begun: float, share: float
    ) -> ComprehensionModel:
        """Each fit starts from the one before."""
        vocabulary = Vocabulary.of(data, english)
        fitted = fit(
            data,
            vocabulary,
            features_in(PRESETS[preset]),
            start=fits[-1].weights if fits else None,
            progress=lambda done: report(stage, begun + share * done),
        )
        fits.append(fitted)
        return ComprehensionModel(PRESETS[preset], vocabulary, fitted.weights)

    earlier, later = later_hits(examples)
    model = fit_model(earlier, "Fitting on each learner's earlier sentences", 0.02, 0.43)
    report("Testing on their later sentences", 0.45)
    metrics = summarise(outcomes(model, later))
    if (metrics["guesses"] or 0) < MIN_GUESSES_TO_REPORT:
        metrics = {"guesses": metrics["guesses"]}

    extra_losses: list[float] = []
    begun = 0.52
    contest = {e.hit for e in later if live and e.hit > live.findings["last_hit"]}
    if live and len(contest) >= FEWEST_COMPARISONS:
        rest = [example for example in examples if example.hit not in contest]
        # The live version learned from some of the later HITs, so its rival must too.
        if len(rest) > len(earlier):
            model, begun = fit_model(rest, "Comparing with the live version", begun, 0.22), 0.74
        unseen = [example for example in later if example.hit in contest]
        extra_losses = extra_loss_by_hit(model, load_model(live), unseen)
    if later:
        model = fit_model(examples, "Fitting on all submissions", begun, 0.97 - begun)
    report("Grouping learners", 0.97)
    stored = StoredModel(*model.to_stored())
    weights = {name: stored.settings[name] for name in ("features", "shared", "personal")}
    return Trained(
        stored,
        FORMAT_VERSION,
        fingerprint((e.puzzle.learner, e.hit, e.guesses) for e in examples),
        _resources(),
        metrics | {"submissions": len(examples)},
        weights | _findings(course, fits[-1]) | {"last_hit": max(e.hit for e in examples)},
        extra_losses,
    )


def _findings(course: Course, fitted: Fit) -> dict[str, Any]:
    tallies = {
        learner_key(learner): tally
        for learner, tally in Hit.objects.filter(learner__course=course).tallies().items()
    }
    personal = fitted.weights.personal
    regulars = {key: own for key, own in personal.items() if tallies.get(key, [0])[0] >= MIN_HITS}
    clusters = []
    for cluster in find_clusters(regulars, fitted.information):
        counts, points = np.array([tallies[key] for key in cluster.learners]).T
        clusters.append(
            {
                "learners": cluster.learners,
                "centre": cluster.centre.tolist(),
                "points_per_hit": np.average(points, weights=counts),
            }
        )
    return {
        "influence": np.sqrt(np.diag(fitted.information).clip(min=0)).tolist(),
        "regulars": sorted(regulars),
        "clusters": clusters,
    }


def _resources() -> dict[str, str]:
    corpus = ", ".join(f"{path.name} ({path.stat().st_size} bytes)" for path in corpus_files())
    packages = {name: package_version(name) for name in ("pocketsphinx", "symspellpy", "wordfreq")}
    return packages | {"vectors": vectors.VERSION, "corpus": corpus or "none"}


TRAINER = Trainer(
    train,
    ComprehensionModel.from_stored,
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
)
