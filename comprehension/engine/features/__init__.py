"""The CRF's features (sections 4.1 and 6), in groups."""

from collections.abc import Iterable

from comprehension.engine.features import (
    blank,
    classmates,
    context,
    form,
    frequency,
    history,
    likeness,
    reference,
)
from comprehension.engine.features.kinds import Feature

FEATURES: dict[str, Feature] = {
    feature.name: feature
    for module in (likeness, history, context, frequency, reference, blank, form, classmates)
    for feature in module.FEATURES
}


def features_in(groups: Iterable[str]) -> list[Feature]:
    return [feature for feature in FEATURES.values() if feature.group in set(groups)]
