"""The experiments behind the paper's Tables 1 to 3."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from comprehension.engine.features import features_in
from comprehension.engine.metrics import Outcome, Summary, correlations_differ, outcomes, summarise
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.splits import Split
from comprehension.engine.training import Progress, fit, no_progress
from comprehension.engine.vocabulary import Vocabulary

# As in section 5.1, ablations train on a sample.
ABLATION_SAMPLE = 1_000


@dataclass(frozen=True)
class Tables:
    basic: Summary
    user_adapted: Summary
    # By the feature group that was removed; "none" has them all.
    ablations: dict[str, Summary]

    def matters(self, removed: str, correlation: str) -> bool:
        """Does removing this group change the correlation significantly?"""
        full, ablated = self.ablations["none"], self.ablations[removed]
        first, second = full[correlation], ablated[correlation]
        if first is None or second is None:
            return False
        return correlations_differ(first, second, int(full["guesses_with_quality"] or 0)) < 0.05


def evaluate(
    splits: Sequence[Split],
    groups: tuple[str, ...],
    english: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Tables:
    """Pool the held-out guesses of all splits. No test guess enters a vocabulary."""
    pooled: dict[str, list[Outcome]] = defaultdict(list)
    for done, (train, test) in enumerate(splits):
        vocabulary = Vocabulary.of(train, english)
        sample = Random(0).sample(train, min(len(train), ABLATION_SAMPLE))
        experiments = {"basic": (train, groups), "user_adapted": (train, groups)} | {
            removed: (sample, tuple(group for group in groups if group != removed))
            for removed in ("none", *groups)
        }
        for step, (name, (examples, kept)) in enumerate(experiments.items(), start=1):
            fitted = fit(examples, vocabulary, features_in(kept), user_adapted=name != "basic")
            pooled[name] += outcomes(ComprehensionModel(kept, vocabulary, fitted.weights), test)
            progress((done + step / len(experiments)) / len(splits))
    summaries = {name: summarise(found) for name, found in pooled.items()}
    return Tables(summaries.pop("basic"), summaries.pop("user_adapted"), summaries)
