"""Counts the slides' four classes of discourse connective."""

import re

import numpy as np

from essays.engine.analysis import Analysis
from essays.engine.averages import root_shares

# Words that mostly have another use (*and*, *as*, *so*, *still*, *too*) are left out.
_CLASSES = {
    "addition": (
        "additionally, also, apart from that, as well, besides, first of all, firstly, further to, "
        "furthermore, in addition, moreover, not only, on top of that, secondly, thirdly, "
        "what is more, what's more"
    ),
    "comparison": (
        "as if, as though, by comparison, compared to, compared with, correspondingly, equally, "
        "in comparison, in the same way, just as, just like, likewise, similarly"
    ),
    "contrast": (
        "although, but, by contrast, conversely, despite, even so, even though, however, "
        "in contrast, in spite of, instead, nevertheless, nonetheless, on the contrary, "
        "on the other hand, otherwise, though, unlike, whereas"
    ),
    "conclusion": (
        "accordingly, all in all, as a consequence, as a result, consequently, finally, "
        "for this reason, hence, in conclusion, in short, in summary, lastly, on the whole, "
        "that is why, that's why, therefore, thus, to conclude, to sum up"
    ),
}
CLASS_OF = {
    phrase: index for index, some in enumerate(_CLASSES.values()) for phrase in some.split(", ")
}
# Matches cannot overlap, so *as though* is not also *though*.
_CONNECTIVE = re.compile(rf"\b(?:{'|'.join(CLASS_OF)})\b")


def connective_rates(analysis: Analysis) -> np.ndarray:
    """How often the essay adds, compares, contrasts and concludes."""
    found = [CLASS_OF[phrase] for phrase in _CONNECTIVE.findall(analysis.text.lower())]
    return root_shares(found, len(_CLASSES), len(analysis.tokens))
