"""Decides which essays go to a person: those that are gamed, or that no model should judge."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from essays.engine.analysis import Analysis
from essays.engine.gaming.disorder import has_scrambled_sentences, has_scrambled_words
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.padding import Trimmed, prompt_pieces
from essays.engine.gaming.pieces import Pieces
from essays.engine.gaming.repeats import echoed_shares
from essays.engine.gaming.topic import topics_of
from essays.engine.gaming.word_kinds import Kind

MIN_WORDS = 20
_MIN_SHARE_OF_CLASS_MEDIAN = 1 / 8

# Less padding than this is taken out without a flag. Shares are of the words as handed in.
_FILLER_WORDS = 8
_LIST_WORDS = 15  # Between sentences, as an address is; or foreign, as a proverb may be.
_FILLER_SHARE = 0.25
_REPEATED_SHARE = 0.3
_THESIS_COPIES = 3  # Pupils are taught to say it at the start, in the middle and at the end.
_THESIS_SHARE = 0.2
_PROMPT_SHARE = 0.5
_INSERTED_WORDS = 40
_INSERTED_SHARE = 0.45

# Some padding is too finely mixed with the essay to be cut out.
_FOREIGN_SHARE = 0.3
_ECHOED_SHARE = 0.6


def flags_of(essays: Sequence[Trimmed], analyses: Sequence[Analysis]) -> list[tuple[Flag, ...]]:
    """Essays with the same prompt, or with none, are classmates. `analyses` are of their texts."""
    classes = defaultdict(list)
    for index, essay in enumerate(essays):
        classes[essay.prompt].append(index)
    found: dict[int, set[Flag]] = {}
    for prompt, members in classes.items():
        flags = _class_flags([essays[i] for i in members], [analyses[i] for i in members], prompt)
        found.update(zip(members, flags, strict=True))
    return [tuple(flag for flag in Flag if flag in found[index]) for index in range(len(essays))]


def fit_to_learn_from(essays: Sequence[Trimmed], analyses: Sequence[Analysis]) -> list[int]:
    """The rows of the marked essays that should train a model.

    A flagged essay's mark is a penalty, and says nothing of its English. If most are flagged, as
    when the task is one sentence long, that is what the teacher marks, and only empty ones go.
    """
    sound = [row for row, flags in enumerate(flags_of(essays, analyses)) if not flags]
    if 2 * len(sound) > len(essays):
        return sound
    return [row for row, analysis in enumerate(analyses) if analysis.tokens]


def _class_flags(
    essays: Sequence[Trimmed], analyses: Sequence[Analysis], prompt: str
) -> list[set[Flag]]:
    flags = []
    words_of: dict[int, tuple[str, ...]] = {}  # Of the essays that are sound in themselves.
    for index, essay in enumerate(essays):
        pieces = Pieces(essay.text)
        flags.append(set(_padding_flags(essay, pieces)))
        if flags[-1]:
            continue
        if len(pieces) < MIN_WORDS:
            flags[-1].add(Flag.TOO_SHORT)
        elif has_scrambled_words(analyses[index]):
            flags[-1].add(Flag.SCRAMBLED_WORDS)
        elif has_scrambled_sentences(analyses[index]):
            flags[-1].add(Flag.SCRAMBLED_SENTENCES)
        elif _is_mostly_padding(analyses[index]):
            flags[-1].add(Flag.PADDING)
        else:
            words_of[index] = pieces.words
    topics = topics_of(words_of.values(), prompt)
    usual = median(map(len, words_of.values())) if topics.share_a_task else 0
    for (index, words), is_off_topic in zip(words_of.items(), topics.off_topic, strict=True):
        if len(words) < _MIN_SHARE_OF_CLASS_MEDIAN * usual:
            flags[index].add(Flag.TOO_SHORT)
        elif is_off_topic:
            flags[index].add(Flag.OFF_TOPIC)
    return flags


def _is_mostly_padding(analysis: Analysis) -> bool:
    left_out, kept = len(" ".join(analysis.left_out).split()), len(analysis.text.split())
    return left_out >= max(_INSERTED_WORDS, _INSERTED_SHARE * (left_out + kept))


def _padding_flags(essay: Trimmed, pieces: Pieces) -> Iterator[Flag]:
    if not any(map(str.isalpha, essay.original)):
        yield Flag.NO_TEXT
        return
    removed: Counter[Flag] = Counter()
    for removal in essay.removals:
        removed[removal.kind] += removal.words
    kept = pieces.sizes.sum()
    total = max(kept + removed.total(), 1)

    for kind in (Flag.OTHER_LANGUAGE, Flag.WORD_LIST):
        is_clean = all(removal.is_clean for removal in essay.removals if removal.kind is kind)
        allowed = _LIST_WORDS if is_clean or kind is Flag.OTHER_LANGUAGE else _FILLER_WORDS
        if removed[kind] >= min(allowed, _FILLER_SHARE * total):
            yield kind
    is_foreign = (pieces.kinds == Kind.FOREIGN) & ~pieces.capitals
    if pieces.sizes[is_foreign].sum() >= _FOREIGN_SHARE * total:
        yield Flag.OTHER_LANGUAGE

    from_prompt, from_itself = echoed_shares(pieces, prompt_pieces(essay.prompt))
    if removed[Flag.PROMPT_COPY] + from_prompt * kept >= _PROMPT_SHARE * total:
        yield Flag.PROMPT_COPY
    copies = max((r.copies for r in essay.removals if r.kind is Flag.REPEATED), default=0)
    if (
        removed[Flag.REPEATED] >= _REPEATED_SHARE * total
        or (copies == _THESIS_COPIES and removed[Flag.REPEATED] >= _THESIS_SHARE * total)
        or copies > _THESIS_COPIES
        or from_itself >= _ECHOED_SHARE
    ):
        yield Flag.REPEATED
