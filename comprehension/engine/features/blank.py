"""When a learner leaves a box blank.

<BLANK> competes with all the words together, so it is likely when nothing much suggests itself.
These features set how much it takes.
"""

from comprehension.engine.batch import Batch, Marks
from comprehension.engine.features.kinds import MarkFeature
from comprehension.engine.normalisation import BLANK


def only_box(batch: Batch) -> Marks:
    """The game asks for half of the boxes to be filled, and so always for the last one."""
    return batch.on_symbol(BLANK, [len(puzzle.slots) == 1 for puzzle in batch.puzzles])


def blank_again(batch: Batch) -> Marks:
    return batch.on_symbol(BLANK, [slot.memory.just_left_blank for slot in batch.slots])


FEATURES = [
    MarkFeature(
        "blank", "symbols", lambda b: b.on_symbol(BLANK), prior=7.5, scale=2, personal=True
    ),
    MarkFeature("only_box", "blank", only_box, prior=-2, scale=2),
    MarkFeature("blank_again", "blank", blank_again, prior=0.5),
]
