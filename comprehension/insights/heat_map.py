"""The paper's Figure 6, turned on its side so that the features' names fit a phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from comprehension.examples import learner_key
from comprehension.strategies import Group, Strategies, Weight
from lms.models import Learner

# In a large class a stripe is the mean of several like learners, so that it can still be seen.
MOST_STRIPES = 16
SHADES = [f"less-{n}" for n in (4, 3, 2, 1)] + ["usual"] + [f"more-{n}" for n in (1, 2, 3, 4)]


class Stripe(NamedTuple):
    who: str
    shade: str


class Cell(NamedTuple):
    mean: Weight
    stripes: list[Stripe]


@dataclass(frozen=True)
class Block:
    """The learners of one strategy, or those of none, with a cell for each feature."""

    group: Group | None
    members: list[Learner]
    cells: list[Cell]


@dataclass(frozen=True)
class HeatMap:
    blocks: list[Block]

    @property
    def rows(self) -> list[tuple[str, tuple[Cell, ...]]]:
        rows = zip(*(block.cells for block in self.blocks), strict=True)
        return [(cells[0].mean.label, cells) for cells in rows]

    @property
    def is_banded(self) -> bool:
        return any(len(block.members) > MOST_STRIPES for block in self.blocks)


def heat_map(strategies: Strategies, learners: Sequence[Learner]) -> HeatMap:
    """Of those of the learners who had played enough."""
    rest = {learner_key(each.pk): each for each in learners if strategies.is_regular(each)}
    members: list[tuple[Group | None, list[Learner]]] = [
        (group, [rest.pop(key) for key in list(rest) if key in group.keys])
        for group in strategies.groups
    ]
    members.append((None, list(rest.values())))
    return HeatMap([Block(group, own, _cells(strategies, own)) for group, own in members if own])


def _cells(strategies: Strategies, members: list[Learner]) -> list[Cell]:
    leans = strategies.leans_of(members)
    clearest_first = np.argsort(-leans @ leans.mean(axis=0), kind="stable")
    bands = np.array_split(clearest_first, min(len(members), MOST_STRIPES))
    names = [str(members[b[0]]) if len(b) == 1 else f"{len(b)} learners" for b in bands]
    means = np.array([leans[band].mean(axis=0) for band in bands]).clip(-1, 1)
    shades = np.rint((means.T + 1) * (len(SHADES) - 1) / 2).astype(int)
    return [
        Cell(mean, [Stripe(name, SHADES[shade]) for name, shade in zip(names, row, strict=True)])
        for mean, row in zip(strategies.mean_weights(members), shades, strict=True)
    ]
