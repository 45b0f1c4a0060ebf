"""A preset is a list of feature groups."""

from typing import NamedTuple


class Preset(NamedTuple):
    groups: tuple[str, ...]
    # Are weights drawn towards each feature's prior, on its own scale? The paper's go towards zero.
    uses_priors: bool

    @property
    def reads_context(self) -> bool:
        return "language_model" in self.groups


_PAPER = ("cognate", "history", "context")
_ADDED = (
    *("likeness", "memory", "form", "language_model"),
    *(
        "frequency",
        "reference",
        "reference_likeness",
        "symbols",
        "blank",
        "popularity",
        "classmates",
    ),
)
PRESETS = {"full": Preset(_PAPER + _ADDED, True), "paper": Preset(_PAPER, False)}
DEFAULT_PRESET = "full"

# What each row of Table 3 removes.
ABLATIONS = {
    "cognate": ("cognate", "likeness", "reference_likeness"),
    "context": ("context", "language_model"),
    "history": ("history", "memory", "form"),
    "frequency": ("frequency",),
    "reference": ("reference", "reference_likeness"),
    "blank": ("blank",),
    "classmates": ("popularity", "classmates"),
}
