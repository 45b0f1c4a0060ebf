"""When two spellings are one English word: British and American, or right and mistyped."""

import re
from functools import cache, lru_cache
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from language.bigrams import word_counts
from language.lexicon import dictionary

COMMON_WORDS = 20_000
# Any two letters are one slip from dozens of words.
_SHORTEST_MISTYPED = 3

# Each pattern names its stems, or needs a long one. A bare "our" to "or" would make four "for".
_BRITISH_PATTERNS = {
    r"(arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|glam|harb|hon|hum|lab|neighb"
    r"|od|parl|ranc|rig|rum|savi?|splend|succ|tum|val|vap|vig)our": r"\1or",
    r"(calib|cent|fib|lit|lust|meag|met|mit|sab|scept|sepulch|somb|spect|theat)re(s?)$": r"\1er\2",
    r"centred$": "centered",
    r"^practis": "practic",
    r"manoeuvre?(?=s?$)": "maneuver",
    r"(\w{3}[iy])s(e[sd]?|ers?|ing(?:ly)?|abl[ey]|ation(?:s|al)?)$": r"\1z\2",
    r"(cancel|channel|counsel|council|cruel|dial|duel|equal|fuel|grovel|gruel|jewel|label|level"
    r"|marvel|model|panel|pedal|quarrel|revel|rival|shovel|signal|snorkel|spiral|swivel|total"
    r"|towel|tranquil|travel|tunnel|wool)l(?=[aeio])": r"\1",
    r"^(appal|distil|enrol|enthral|fulfil|instal|instil|skil|wil)(?=s?$|ment|ful)": r"\1l",
    r"^(defen|licen|offen|preten)c(?=[ei])": r"\1s",
    r"(ana|cata|dia|epi|mono|pro)logue(s?)$": r"\1log\2",
    r"gramme(s?)$": r"gram\1",
    r"(^an|arch|^c|cyclop|gyn|^h|leuk|^medi|orthop|^p|^pal)ae(?=[dmosv]|col)": r"\1e",
    r"(diarrh|^f|hom|^)oe(?=a$|tus|tal|opath|strog|sophag)": r"\1e",
    r"^(burn|dream|learn|smell?|spell?|spill?|spoil)t$": r"\1ed",
    r"^(smel|spel|spil)ed$": r"\1led",
}
_BRITISH_WORDS = (
    "aeroplane:airplane aesthetic:esthetic ageing:aging aluminium:aluminum artefact:artifact "
    "axe:ax cheque:check chequered:checkered chilli:chili cosy:cozy cosier:cozier disc:disk "
    "doughnut:donut draught:draft draughty:drafty gaol:jail grey:gray greyish:grayish "
    "jewelery:jewelry judgement:judgment acknowledgement:acknowledgment kerb:curb "
    "likeable:likable liquorice:licorice mould:mold mouldy:moldy moult:molt "
    "moustache:mustache mum:mom mummy:mommy omelette:omelet plough:plow "
    "pyjama:pajama sceptic:skeptic sceptical:skeptical "
    "scepticism:skepticism smoulder:smolder speciality:specialty storey:story sulphur:sulfur "
    "tonne:ton tyre:tire whisky:whiskey yoghurt:yogurt"
)
_AMERICAN = {"maths": "math", "storeys": "stories"} | {
    british + ending: other + ending
    for british, other in (pair.split(":") for pair in _BRITISH_WORDS.split())
    for ending in ("", "s", "'s", "ed", "ing")
}


@lru_cache(maxsize=50_000)
def american(word: str) -> str:
    """A form that both spellings of a folded word share. For comparing only: "surprize" is one."""
    for pattern, replacement in _BRITISH_PATTERNS.items():
        word = re.sub(pattern, replacement, word)
    return _AMERICAN.get(word, word)


def is_common(word: str) -> bool:
    return dictionary().get(word, COMMON_WORDS) < COMMON_WORDS


def is_word(word: str) -> bool:
    """Past the common words, the frequency list holds the web's typos too, such as "teh"."""
    return is_common(word) or word in word_counts() or not word[0].isalpha()


def is_slip(typed: str, word: str) -> bool:
    """Is it the word with one letter added, dropped or changed, or with two neighbours swapped?"""
    return len(word) >= _SHORTEST_MISTYPED and OSA.distance(typed, word, score_cutoff=1) == 1


@lru_cache(maxsize=10_000)
def words_one_slip_from(typed: str) -> list[str]:
    """Common words, the commonest first."""
    found = process.extract_iter(typed, _mistypable(), scorer=OSA.distance, score_cutoff=1)
    return [word for word, *_ in found]


@cache
def _mistypable() -> list[str]:
    common = islice(dictionary(), COMMON_WORDS)
    return [word for word in common if len(word) >= _SHORTEST_MISTYPED and word in word_counts()]
