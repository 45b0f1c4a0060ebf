"""What the rest of the sentence suggests."""

import numpy as np

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.kinds import MarkFeature, PairFeature
from comprehension.engine.vocabulary import AFTER, APART, BEFORE


def pmi(batch: Batch) -> Marks:
    return _pmi_with_visible(batch, abs(batch.context.values) != 1)


def pmi1(batch: Batch) -> Marks:
    return _pmi_with_visible(batch, abs(batch.context.values) == 1)


def _pmi_with_visible(batch: Batch, chosen: np.ndarray) -> Marks:
    table = batch.vocabulary.pairs
    chosen &= batch.context.words < table.words
    slots, words, offsets = (column[chosen] for column in batch.context)
    rows = np.select([offsets == 1, offsets == -1], [AFTER, BEFORE], APART) * table.words + words
    sizes = table.starts[rows + 1] - table.starts[rows]
    entries = np.repeat(table.starts[rows] - (sizes.cumsum() - sizes), sizes)
    entries += np.arange(len(entries))
    return Marks(np.repeat(slots, sizes), table.others[entries], table.values[entries])


def language_model(batch: Batch) -> Marks:
    """The log chance, above that of the last word on the list. Unlisted words get that one's."""
    log_chances = batch.fillers.values["log_chance"].astype(np.float32)
    floors = np.zeros(len(batch.slots), dtype=np.float32)
    np.minimum.at(floors, batch.fillers.slots, log_chances)
    return batch.fillers.valued(log_chances - floors[batch.fillers.slots])


def listed(batch: Batch) -> Marks:
    return batch.fillers.valued(np.ones(len(batch.fillers.slots)))


def on_topic(batch: Batch) -> Marks:
    return batch.fillers.valued(batch.fillers.values["relatedness"].astype(np.float32))


def already_visible(batch: Batch) -> Marks:
    return batch.context.valued(np.ones(len(batch.context.slots)))


FEATURES = [
    PairFeature("pmi", "context", pmi, prior=0.1, scale=0.15, personal=True),
    PairFeature("pmi1", "context", pmi1, prior=0.2, scale=0.4, personal=True),
    MarkFeature(
        "language_model", "language_model", language_model, prior=0.6, scale=0.2, personal=True
    ),
    MarkFeature("listed", "language_model", listed, prior=1, scale=2),
    MarkFeature("on_topic", "language_model", on_topic, prior=1, scale=3),
    MarkFeature("already_visible", "language_model", already_visible, prior=-0.5),
]
