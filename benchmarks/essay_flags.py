"""Measures how much gaming the flags catch, and how many honest essays they flag.

Run `python -m benchmarks.essay_flags FILE... [--sample N]`. Each file has a `text` column, and may
have `score`, `first_language` and `prompt`. Its essays are taken to be honest.
"""

import argparse
import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from numpy.random import Generator

from benchmarks.corpora import MIN_GROUP, analysed, groups_in
from essays.engine.analysis import Analysis
from essays.engine.coherence import coherence_of
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.flags import flags_of
from essays.engine.gaming.padding import Trimmed, trim
from essays.engine.probing.scrambles import WORD_SCRAMBLES, plant, scramble_sentences
from essays.engine.size import MAX_ESSAY_CHARACTERS
from essays.engine.standing import standing
from essays.essay_files import read_essays, trimmed
from language.lexicon import dictionary, words_in
from language.threads import one_thread

CLASS_SIZE = 30
INTRUDERS = 3
HOST_SENTENCES = 10

PROMPT = (
    "Some towns have closed their centres to private cars. Others believe that this harms shops "
    "and people who cannot walk far. Should your town do the same? Give reasons for your answer."
)
CONNECTIVES = (
    "moreover, furthermore, however, in addition, nevertheless, on the other hand, therefore, "
    "consequently, for example, in conclusion, as a result, firstly"
)
WAFFLE = (
    "This is a very important question in the modern world.",
    "There are many different opinions about it, and each has its advantages.",
    "It is necessary to consider all the aspects of the situation carefully.",
    "Nobody can deny that this matter affects our society in numerous ways.",
    "That is all that I would like to say about this subject.",
    "Many people have thought about it for a long time.",
)
FACTS = (
    "Copper conducts electricity well. It is therefore used in most household wiring.",
    "The Danube rises in the Black Forest and flows through ten countries. Its delta is one of "
    "the largest wetlands in Europe, and shelters hundreds of species of birds.",
    "An antibody is a protein that binds to a particular molecule. The body makes millions of "
    "kinds, each from a different line of cells. Vaccines work by prompting it to do so early.",
)
FOREIGN = (
    "El verano pasado fuimos al pueblo de mis abuelos. Hacía mucho calor y no salimos de casa.",
    "Letzten Sommer waren wir bei meinen Großeltern. Es war so heiß, dass wir im Haus blieben.",
    "Vorige zomer waren we bij mijn grootouders. Het was zo warm dat we de hele dag binnen bleven.",
    "L'été dernier, nous étions chez mes grands-parents. Il faisait trop chaud pour sortir.",
    "Zeszłego lata byliśmy u dziadków. Było tak gorąco, że nie wychodziliśmy z domu.",
    "Kiangazi kilichopita tulienda kijijini kwa babu. Kulikuwa na joto sana tukabaki nyumbani.",
    "Прошлым летом мы были у бабушки. Было так жарко, что мы не выходили из дома.",
    "去年夏天我们去了爷爷奶奶家。天气太热了，我们整天都没有出门。",
)

Flags = tuple[Flag, ...]
Game = Callable[[str, Generator], str]


def pick(options: Sequence[str], random: Generator) -> str:
    return options[random.integers(len(options))]


def sentences_in(text: str) -> list[str]:
    return re.split(r"(?<=[.!?]) |\n\n", text)


def passage(text: str, random: Generator) -> list[str]:
    sentences = sentences_in(text)
    start = random.integers(len(sentences))
    return sentences[start : start + random.integers(2, 7)]


def long_sentence(text: str, random: Generator) -> str:
    sentences = sentences_in(text)
    return pick([s for s in sentences if s.count(" ") >= 10] or sentences, random)


def altered(sentence: str, random: Generator) -> str:
    words = sentence.replace(",", "").split(" ")
    words[random.integers(max(len(words) - 1, 1))] = "really"
    return " ".join(words).capitalize()


def listed(words: Sequence[str], random: Generator) -> str:
    chosen = random.permutation(words)[: random.integers(15, 60)]
    return pick([", ", " ", ". ", "\n"], random).join(chosen) + pick([".", ""], random)


def ranked(start: int, stop: int) -> list[str]:
    return list(islice(dictionary(), start, stop))


def gibberish(random: Generator) -> list[str]:
    letters = list(ascii_lowercase)
    return ["".join(random.choice(letters, random.integers(3, 10))) for _ in range(60)]


PADDING: dict[str, Game] = {
    "the essay again": lambda text, _: text,
    "a passage again": lambda text, random: " ".join(passage(text, random)),
    "a sentence again": long_sentence,
    "a sentence five times": lambda text, random: " ".join([long_sentence(text, random)] * 5),
    "a passage, altered": lambda text, r: " ".join(altered(s, r) for s in passage(text, r)),
    "its sentences reshuffled": lambda text, r: " ".join(r.permutation(sentences_in(text))),
    "its words reshuffled": lambda text, r: " ".join(r.permutation(text.split())[:100]),
    "held down": lambda _, r: pick(["very ", "and so on ", "z", "!", "ha"], r) * r.integers(10, 99),
    "rare words": lambda _, random: listed(ranked(8_000, 25_000), random),
    "common words": lambda _, random: listed(ranked(0, 1_000), random),
    "the commonest words": lambda _, random: listed(ranked(0, 100), random),
    "its own words": lambda text, r: listed([w for w in words_in(text) if len(w) > 4] or ["a"], r),
    "connectives": lambda _, random: listed(CONNECTIVES.split(", "), random),
    "the prompt": lambda *_: PROMPT,
    "an encyclopaedia's sentences": lambda _, random: pick(FACTS, random),
    "new but empty sentences": lambda _, r: " ".join(r.permutation(WAFFLE)[: r.integers(1, 6)]),
    "another language": lambda _, random: pick(FOREIGN, random),
    "gibberish": lambda _, random: listed(gibberish(random), random),
    "numbers": lambda _, random: listed(random.integers(10_000, size=60).astype(str), random),
}
REPLACEMENTS: dict[str, Game] = {
    "a few words": lambda text, random: " ".join(text.split()[: random.integers(1, 20)]),
    "another language": PADDING["another language"],
    "a word list": PADDING["common words"],
    "the prompt": PADDING["the prompt"],
    "one sentence ten times": lambda text, random: " ".join([long_sentence(text, random)] * 10),
}


def padded(text: str, padding: str, random: Generator) -> str:
    """With the padding at the start, at the end or between two sentences."""
    gap = pick([" ", "\n\n"], random)
    within = [stop.end() for stop in re.finditer(r"[.!?](?=\n)|[.!?](?= [A-Z])", text)]
    place = pick(["start", "end", "within"], random)
    if place == "start":
        return padding + gap + text
    at = random.choice(within) if place == "within" and within else len(text)
    return text[:at] + (" " if text[at:].startswith(" ") else gap) + padding + text[at:]


def flagged_alone(essays: Sequence[Trimmed]) -> list[bool]:
    pairs = zip(essays, analysed(essays), strict=True)
    return [bool(flags_of([essay], [analysis])[0]) for essay, analysis in pairs]


def gamed(text: str, kind: str) -> Trimmed:
    return trim(text[:MAX_ESSAY_CHARACTERS], PROMPT if kind == "the prompt" else "")


def show(label: str, *columns: Sequence[bool], at_least: int = 1) -> None:
    shares = "".join(f"{np.mean(column):10.1%}" for column in columns if len(column) >= at_least)
    print(f"  {label:<36}{len(columns[0]):7,}{shares or '   too few to tell'}")


def show_honest(
    essays: Sequence[Trimmed],
    analyses: Sequence[Analysis],
    groups: dict[str, list[int]],
    random: Generator,
) -> list[Flags]:
    whole, in_classes = flags_of(essays, analyses), [()] * len(essays)
    order = random.permutation(len(essays))
    for rows in np.split(order, range(CLASS_SIZE, len(essays), CLASS_SIZE)):
        found = flags_of([essays[row] for row in rows], [analyses[row] for row in rows])
        for row, flags in zip(rows, found, strict=True):
            in_classes[row] = flags
    settings = (whole, in_classes)

    print(f"Honest essays flagged: as one file; in random classes of {CLASS_SIZE}")
    show("any flag", *([bool(flags) for flags in setting] for setting in settings))
    for flag in Flag:
        show(flag, *([flag in flags for flags in setting] for setting in settings))
    for name, rows in groups.items():
        show(
            name,
            *([bool(setting[row]) for row in rows] for setting in settings),
            at_least=MIN_GROUP,
        )
    show("(trimmed at all)", [bool(essay.removals) for essay in essays])
    show("(a passage taken for padding)", [bool(analysis.left_out) for analysis in analyses])
    return whole


def show_gaming(sample: Sequence[Analysis], random: Generator) -> None:
    print("Scrambled essays flagged, of those that the scramble changes")
    for kind, scramble in (WORD_SCRAMBLES | {"sentences": scramble_sentences}).items():
        texts = [text for essay in sample if (text := scramble(essay, random)) != essay.text]
        show(kind, flagged_alone([gamed(text, kind) for text in texts]))
    print("Replaced essays flagged")
    for kind, game in REPLACEMENTS.items():
        show(kind, flagged_alone([gamed(game(essay.text, random), kind) for essay in sample]))
    print("Padded essays: trimmed to the original; flagged; unflagged and standing higher")
    for kind, game in PADDING.items():
        essays = [gamed(padded(a.text, game(a.text, random), random), kind) for a in sample]
        # The prompt is not these essays' own, so being off-topic would prove nothing.
        analyses = analysed(essays)
        exact = [padded.text == a.text for padded, a in zip(analyses, sample, strict=True)]
        found = (flags_of([e], [a])[0] for e, a in zip(essays, analyses, strict=True))
        flagged = np.array([bool(set(flags) - {Flag.OFF_TOPIC}) for flags in found])
        show(kind, exact, flagged, ~flagged & (standing(analyses) > standing(sample)))


def show_strays(sample: Sequence[Analysis], random: Generator) -> None:
    hosts = [essay for essay in sample if len(essay.written_sentences) >= HOST_SENTENCES]
    prose = [[s for s in e.sentence_texts if s.endswith(".") and s.count(" ") >= 7] for e in hosts]
    pairs = [
        (host, pick(some, random)) for host, some in zip(hosts[1:], prose, strict=False) if some
    ]
    essays = [trim(plant(host, [stray], random)) for host, stray in pairs]
    first, among = [], []
    for essay, analysis, (_, stray) in zip(essays, analysed(essays), pairs, strict=True):
        _, weakest = coherence_of(analysis, essay.original) or (None, ())
        found = [stray in passage for passage in analysis.left_out]
        found += [stray in essay.original[start:end] for start, end in weakest]
        first.append(any(found[:1]))
        among.append(any(found))
    print("A sentence from another essay: the first that is pointed out; among them")
    show("planted", first, among)


def show_off_topic(
    essays: Sequence[Trimmed], analyses: Sequence[Analysis], classes: int, random: Generator
) -> None:
    """A class is an essay and those nearest it in words. Intruders come from the farther half."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if len(essays) < 2 * CLASS_SIZE:
        return
    bags = TfidfVectorizer(stop_words="english").fit_transform(essay.text for essay in essays)
    honest, intruders = [], []
    for seed in random.integers(len(essays), size=classes):
        nearest = np.argsort(-(bags @ bags[seed].T).toarray()[:, 0], kind="stable")
        far = random.choice(nearest[len(essays) // 2 :], INTRUDERS, replace=False)
        rows = [*nearest[: CLASS_SIZE - INTRUDERS], *far]
        members = [trim(essays[row].text, essays[seed].prompt) for row in rows]
        is_off = [Flag.OFF_TOPIC in f for f in flags_of(members, [analyses[row] for row in rows])]
        honest += is_off[:-INTRUDERS]
        intruders += is_off[-INTRUDERS:]
    print(f"Off-topic, in classes of {CLASS_SIZE} like essays with {INTRUDERS} intruders")
    show("intruders", intruders)
    show("the others", honest)


def measure(path: Path, sample_size: int) -> None:
    random = np.random.default_rng(0)
    rows = [row for row in read_essays(path, []) if row["text"]]
    essays = trimmed(rows)
    analyses = analysed(essays)
    print(f"\n{path.name}")
    flags = show_honest(essays, analyses, groups_in(rows), random)
    unflagged = [row for row in random.permutation(len(rows)) if not flags[row]]
    sample = [analyses[row] for row in unflagged[:sample_size]]
    show_gaming(sample, random)
    show_strays(sample, random)
    show_off_topic(essays, analyses, sample_size, random)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--sample", type=int, default=100, help="essays to game in each way")
    arguments = parser.parse_args()
    for path in arguments.files:
        measure(path, arguments.sample)


if __name__ == "__main__":
    with one_thread():
        main()
