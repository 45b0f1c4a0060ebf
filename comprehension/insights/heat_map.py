"""The paper's Figure 6, turned on its side so that the features' names fit a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from comprehension.examples import learner_key
from comprehension.insights.traits import Trait
from comprehension.strategies import NOTICEABLE, Group, Strategies, Weight
from lms.models import Learner

# In a large class a stripe is the mean of several like learners, so that it can still be seen.
MOST_STRIPES = 16
LARGEST_UNBANDED = 40
SHADES = [f"less-{n}" for n in (4, 3, 2, 1)] + ["usual"] + [f"more-{n}" for n in (1, 2, 3, 4)]


class Band(NamedTuple):
    """The learners of one stripe. If there is only one, it leads to their page."""

    who: str
    address: str = ""


class Stripe(NamedTuple):
    band: Band
    shade: str


class Cell(NamedTuple):
    mean: Weight
    stripes: list[Stripe]


@dataclass(frozen=True)
class Block:
    """The learners of one strategy, or those of none, with a cell for each feature."""

    group: Group | None
    members: list[Learner]
    bands: list[Band]
    cells: list[Cell]

    @property
    def is_banded(self) -> bool:
        return len(self.bands) < len(self.members)


@dataclass(frozen=True)
class HeatMap:
    blocks: list[Block]
    # Where there are no strategies to give advice on.
    standouts: list[tuple[Trait, list[Learner]]]

    @property
    def weights(self) -> list[Weight]:
        return [weight for weight, _ in self.rows]

    @property
    def rows(self) -> list[tuple[Weight, tuple[Cell, ...]]]:
        rows = zip(*(block.cells for block in self.blocks), strict=True)
        return [(cells[0].mean, cells) for cells in rows]

    @property
    def is_banded(self) -> bool:
        return any(block.is_banded for block in self.blocks)

    @property
    def has_arrows(self) -> bool:
        return any(cell.mean.standing.sign for block in self.blocks for cell in block.cells)


def heat_map(strategies: Strategies, learners: Sequence[Learner]) -> HeatMap:
    """Of those of the learners who had played enough."""
    regulars = [each for each in learners if strategies.is_regular(each)]
    if strategies.is_too_early or not regulars:
        return HeatMap([], [])
    rest = {learner_key(each.pk): each for each in regulars}
    members: list[tuple[Group | None, list[Learner]]] = [
        (group, [rest.pop(key) for key in list(rest) if key in group.keys])
        for group in strategies.groups
    ]
    members.append((None, list(rest.values())))
    most = MOST_STRIPES if len(regulars) > LARGEST_UNBANDED else LARGEST_UNBANDED
    blocks = [_block(strategies, group, own, most) for group, own in members if own]
    return HeatMap(blocks, [] if strategies.groups else [*strategies.standouts(regulars).items()])


def _block(
    strategies: Strategies, group: Group | None, members: list[Learner], most_stripes: int
) -> Block:
    leans = strategies.leans_of(members)
    clearest_first = np.argsort(-leans @ leans.mean(axis=0), kind="stable")
    parts = np.array_split(clearest_first, min(len(members), most_stripes))
    bands = [_band([members[number] for number in part]) for part in parts]
    means = np.array([leans[part].mean(axis=0) for part in parts]).clip(-1, 1)
    means[np.abs(means) < NOTICEABLE] = 0
    shades = np.rint((means.T + 1) * (len(SHADES) - 1) / 2).astype(int)
    cells = [
        Cell(mean, [Stripe(band, SHADES[shade]) for band, shade in zip(bands, row, strict=True)])
        for mean, row in zip(strategies.mean_weights(members), shades, strict=True)
    ]
    return Block(group, members, bands, cells)


def _band(learners: list[Learner]) -> Band:
    if len(learners) > 1:
        return Band(f"{len(learners)} learners")
    return Band(str(learners[0]), learners[0].get_absolute_url())
