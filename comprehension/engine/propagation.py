"""Loopy belief propagation (section 4.2) over a shortlist of candidates for each slot. Compiled.

A cell is one candidate at one slot. PMI is sparse, so the potential between two slots is one
everywhere but at a few pairs of cells, and a message costs little more than the shortlist's length.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from comprehension.engine.vocabulary import AFTER, APART, BEFORE, PairTable

ITERATIONS = 3
LARGEST_LOG_POTENTIAL = 20.0
SMALLEST_MESSAGE = 1e-6

compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


class Graph(NamedTuple):
    """An edge joins two slots of one puzzle, the earlier first. A link joins two of their cells."""

    # Slot s has the cells from `cell_starts[s]` up to `cell_starts[s + 1]`. Links likewise.
    cell_starts: np.ndarray
    words: np.ndarray
    first_slots: np.ndarray
    second_slots: np.ndarray
    # APART or AFTER, which are also the numbers of the edge's feature: PMI or PMI₁.
    sides: np.ndarray
    link_starts: np.ndarray
    first_cells: np.ndarray
    second_cells: np.ndarray
    pmi: np.ndarray

    @classmethod
    def of(
        cls,
        cell_starts: np.ndarray,
        words: np.ndarray,
        puzzle_of: np.ndarray,
        positions: np.ndarray,
        table: PairTable,
    ) -> "Graph":
        """A slot's words are in ascending order. One that `table` lacks is linked to none."""
        begins = np.searchsorted(puzzle_of, puzzle_of)
        earlier = np.arange(len(puzzle_of)) - begins
        later = np.repeat(np.arange(len(puzzle_of)), earlier)
        other = later - 1 - (np.arange(len(later)) - np.repeat(earlier.cumsum() - earlier, earlier))
        in_order = positions[other] < positions[later]
        first, second = np.where(in_order, other, later), np.where(in_order, later, other)
        sides = np.where(positions[second] - positions[first] == 1, AFTER, APART)
        words = words.astype(np.int64)
        links = _links(cell_starts, words, first, second, sides, table)
        return cls(cell_starts, words, first, second, sides, *links)

    @property
    def link_sides(self) -> np.ndarray:
        return np.repeat(self.sides, np.diff(self.link_starts))


@compiled
def _links(
    cell_starts: np.ndarray,
    words: np.ndarray,
    first_slots: np.ndarray,
    second_slots: np.ndarray,
    sides: np.ndarray,
    table: PairTable,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    starts = np.zeros(len(sides) + 1, np.int64)
    cell_of = np.full(table.words, -1, np.int32)
    first_cells, second_cells, values = [], [], []
    for edge in range(len(sides)):
        first, second = first_slots[edge], second_slots[edge]
        for cell in range(cell_starts[second], cell_starts[second + 1]):
            if words[cell] < table.words:
                cell_of[words[cell]] = cell
        for cell in range(cell_starts[first], cell_starts[first + 1]):
            if words[cell] < table.words:
                row = sides[edge] * table.words + words[cell]
                for entry in range(table.starts[row], table.starts[row + 1]):
                    if cell_of[table.others[entry]] >= 0:
                        first_cells.append(np.int32(cell))
                        second_cells.append(cell_of[table.others[entry]])
                        values.append(table.values[entry])
        for cell in range(cell_starts[second], cell_starts[second + 1]):
            if words[cell] < table.words:
                cell_of[words[cell]] = -1
        starts[edge + 1] = len(values)
    return starts, np.array(first_cells), np.array(second_cells), np.array(values)


def potentials_less_one(log_potentials: np.ndarray) -> np.ndarray:
    # Not expm1, which is five times as slow. The one is added back, so no precision is lost.
    return np.exp(log_potentials.clip(max=LARGEST_LOG_POTENTIAL), dtype=np.float32) - 1


class Messages(NamedTuple):
    """Row `2 * edge` goes to the edge's second slot, and the next row to its first."""

    values: np.ndarray
    # What messages add to the log of the product of the slots' own normalisers (Bethe).
    log_partition: float
    # The expected sums of PMI and PMI₁ between slots.
    expected: np.ndarray


def propagate(graph: Graph, beliefs: np.ndarray, pair_weights: np.ndarray) -> Messages:
    """`beliefs` holds each slot's distribution on its own, and is left holding its marginals."""
    excess = potentials_less_one(pair_weights.astype(np.float32)[graph.link_sides] * graph.pmi)
    messages = np.ones((2 * len(graph.sides), np.diff(graph.cell_starts).max()))
    expected = np.zeros(2)
    return Messages(messages, _propagate(graph, excess, beliefs, messages, expected), expected)


@compiled
def _propagate(
    graph: Graph,
    excess: np.ndarray,
    beliefs: np.ndarray,
    messages: np.ndarray,
    expected: np.ndarray,
) -> float:
    starts, edges = graph.cell_starts, len(graph.sides)
    cavity, fresh = np.empty(messages.shape[1]), np.empty(messages.shape[1])
    log_partition = 0.0
    # An iteration goes forwards through the sentence, and then backwards.
    for step in range(ITERATIONS * 2 * edges):
        back = step // edges % 2
        edge = edges - 1 - step % edges if back else step % edges
        if graph.link_starts[edge] == graph.link_starts[edge + 1]:
            continue
        source, target = graph.first_slots[edge], graph.second_slots[edge]
        source_cells, target_cells = graph.first_cells, graph.second_cells
        if back:
            source, target, source_cells, target_cells = target, source, target_cells, source_cells
        _cavity(beliefs, starts, source, messages[2 * edge + 1 - back], cavity)
        belief, message = beliefs[starts[target] : starts[target + 1]], messages[2 * edge + back]
        for cell in range(len(belief)):
            fresh[cell] = 1
        for link in range(graph.link_starts[edge], graph.link_starts[edge + 1]):
            sent = cavity[source_cells[link] - starts[source]]
            fresh[target_cells[link] - starts[target]] += sent * excess[link]
        total = 0.0
        for cell in range(len(belief)):
            value = max(fresh[cell], SMALLEST_MESSAGE)
            belief[cell] *= value / message[cell]
            message[cell] = value
            total += belief[cell]
        for cell in range(len(belief)):
            belief[cell] *= 1 / total
        log_partition += np.log(total)

    for edge in range(edges):
        first, second = graph.first_slots[edge], graph.second_slots[edge]
        if graph.link_starts[edge] == graph.link_starts[edge + 1]:
            continue
        shares = _cavity(beliefs, starts, first, messages[2 * edge + 1], cavity)
        shares *= _cavity(beliefs, starts, second, messages[2 * edge], fresh)
        mass, pmi = 1.0, 0.0
        for link in range(graph.link_starts[edge], graph.link_starts[edge + 1]):
            both = cavity[graph.first_cells[link] - starts[first]]
            both *= fresh[graph.second_cells[link] - starts[second]]
            mass += both * excess[link]
            pmi += both * (1 + excess[link]) * graph.pmi[link]
        mass = max(mass, SMALLEST_MESSAGE)
        log_partition += np.log(mass * shares)
        expected[graph.sides[edge]] += pmi / mass
    return log_partition


@compiled
def _cavity(
    beliefs: np.ndarray, starts: np.ndarray, slot: int, heard: np.ndarray, cavity: np.ndarray
) -> float:
    """The slot's belief without the message `heard`. Returns what normalising it divided by."""
    belief, total = beliefs[starts[slot] : starts[slot + 1]], 0.0
    for cell in range(len(belief)):
        cavity[cell] = belief[cell] / heard[cell]
        total += cavity[cell]
    for cell in range(len(belief)):
        cavity[cell] *= 1 / total
    return total


@compiled
def send_to_all_words(
    graph: Graph,
    beliefs: np.ndarray,
    messages: np.ndarray,
    table: PairTable,
    excess: np.ndarray,
    chances: np.ndarray,
) -> None:
    """Multiply `chances`, slots by words, by what each shortlist tells each other slot."""
    cavity, message = np.empty(messages.shape[1]), np.zeros(chances.shape[1], np.float32)
    for row in range(len(messages)):
        edge, back = row // 2, row % 2
        source, target = graph.first_slots[edge], graph.second_slots[edge]
        side = graph.sides[edge]
        if back:
            source, target, side = target, source, BEFORE if side == AFTER else APART
        _cavity(beliefs, graph.cell_starts, source, messages[row + 1 - 2 * back], cavity)
        for cell in range(graph.cell_starts[source], graph.cell_starts[source + 1]):
            if graph.words[cell] < table.words:
                chance = np.float32(cavity[cell - graph.cell_starts[source]])
                at = side * table.words + graph.words[cell]
                for entry in range(table.starts[at], table.starts[at + 1]):
                    message[table.others[entry]] += chance * excess[entry]
        own, total = chances[target], np.float32(0)
        for word in range(len(own)):
            own[word] *= max(np.float32(1) + message[word], np.float32(SMALLEST_MESSAGE))
            total += own[word]
            message[word] = 0
        for word in range(len(own)):
            own[word] *= np.float32(1) / total


@compiled
def messages_from(
    chances: np.ndarray, senders: np.ndarray, table: PairTable, excess: np.ndarray, side: int
) -> np.ndarray:
    """What each of the slots `senders` tells one on that side of it. Slot -1 tells it nothing.

    `chances` is words by slots, and the result words by senders.
    """
    messages = np.ones((table.words, len(senders)), np.float32)
    sent = np.zeros(len(senders), np.float32)
    for word in range(table.words):
        row = side * table.words + word
        if table.starts[row] == table.starts[row + 1]:
            continue
        for column in range(len(senders)):
            if senders[column] >= 0:
                sent[column] = chances[word, senders[column]]
        for entry in range(table.starts[row], table.starts[row + 1]):
            other, weight = table.others[entry], excess[entry]
            for column in range(len(senders)):
                messages[other, column] += weight * sent[column]
    return np.maximum(messages, np.float32(SMALLEST_MESSAGE), messages)
