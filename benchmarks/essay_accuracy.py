"""Measures the `full` preset on marked essays: from no marks, from a few, and from all.

Run `python -m benchmarks.essay_accuracy FILE... [--criteria COLUMN...]`. Each file has `text` and
`score`, and may have `learner` and `first_language`.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.corpora import MIN_GROUP, analysed, groups_in
from essays.engine import agreement
from essays.engine.analysis import Analysis
from essays.engine.evaluation import cross_validate
from essays.engine.folds import number_authors, splits
from essays.engine.gaming.flags import flags_of
from essays.engine.metrics import pearson, rmse, spearman
from essays.engine.model import train
from essays.engine.standing import standing, to_mark_next
from essays.engine.targets import OVERALL, why_too_few
from essays.essay_files import MarkColumn, authors_of, marks_in, read_marked, trimmed

DRAWS = 20
FEW_MARKS = (5, 20, 100)
SUGGESTED_FROM = 100  # A draw's year group, of which the teacher marks the suggested essays.
FOLDS = 5


def scored(
    analyses: Sequence[Analysis], column: MarkColumn, training: np.ndarray, tested: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scores as `rank_essays` makes them, and whether each mark is inside its interval."""
    marks, labelled = column.values, bool(column.labels)
    model = train([analyses[row] for row in training], marks[training], labelled=labelled)
    scores = model.score([analyses[row] for row in tested])
    ends = [model.scorers[OVERALL].calibration.interval(score) for score in scores]
    if labelled:
        ends = [agreement.labelled_interval(s, *end) for s, end in zip(scores, ends, strict=True)]
    low, high = np.transpose(ends)
    return scores, (low <= marks[tested]) & (marks[tested] <= high)


def orders(marks: np.ndarray, scores: np.ndarray, flagged: np.ndarray) -> list[float | None]:
    return [spearman(marks, scores), spearman(marks, np.where(flagged, scores.min() - 1, scores))]


def show(label: str, figures: Sequence[float | None]) -> None:
    print(f"  {label:<30}" + "".join(f"{figure:9.4f}" for figure in figures))


def show_few_marks(analyses: Sequence[Analysis], column: MarkColumn, flagged: np.ndarray) -> None:
    print(f"ρ; ρ with flagged essays last; RMSE; share inside the interval. Means of {DRAWS} draws")
    marks = column.values
    show("no marks", orders(marks, standing(analyses), flagged))
    for count in (count for count in FEW_MARKS if count <= len(marks) / 2):
        for how in ("random", "suggested") if count < SUGGESTED_FROM else ("random",):
            random, results = np.random.default_rng(0), []
            for order in (random.permutation(len(marks)) for _ in range(DRAWS)):
                training = order[:count]
                if how == "suggested":
                    group = order[~flagged[order]][:SUGGESTED_FROM]
                    training = group[to_mark_next([analyses[row] for row in group], [], count)]
                if not why_too_few(marks[training]):
                    rest = np.setdiff1d(order, training)
                    scores, inside = scored(analyses, column, training[~flagged[training]], rest)
                    error = rmse(marks[rest], scores)
                    results.append(
                        [*orders(marks[rest], scores, flagged[rest]), error, inside.mean()]
                    )
            show(f"{count} {how}", np.mean(results, axis=0))


def measure(path: Path, criteria: Sequence[str]) -> None:
    rows = read_marked(path, ["score"])
    essays, column, authors = trimmed(rows), marks_in(rows, "score"), authors_of(rows)
    analyses, marks = analysed(essays), column.values
    flagged = np.array([bool(flags) for flags in flags_of(essays, analyses)])
    print(f"\n{path.name}: {len(rows):,} essays")
    show_few_marks(analyses, column, flagged)

    scores, inside = np.zeros(len(rows)), np.zeros(len(rows), dtype=bool)
    for training, tested in splits(marks, number_authors(authors, len(rows)), FOLDS):
        scores[tested], inside[tested] = scored(
            analyses, column, training[~flagged[training]], tested
        )
    show(
        f"all, in {FOLDS} folds",
        [*orders(marks, scores, flagged), rmse(marks, scores), inside.mean()],
    )
    show("r", [pearson(marks, scores)])
    if column.labels:
        show("kappa", [agreement.agreement(marks, scores, 0, 1)["kappa"]])
    if given := {name: marks_in(rows, name).values for name in criteria if rows[0][name]}:
        print("RMSE of each criterion")
        held_out = cross_validate(analyses, marks, criteria=given, groups=authors, folds=FOLDS)
        errors = {name: rmse(values, held_out[name]) for name, values in given.items()}
        for name, error in (errors | {"mean": np.mean(list(errors.values()))}).items():
            show(name, [error])
    print("Standardised mean difference; share inside the interval")
    for name, members in groups_in(rows).items():
        if len(members) < MIN_GROUP:
            print(f"  {name:<30}  too few to tell")
        else:
            bias = agreement.standardised_mean_difference(marks[members], scores[members], marks)
            show(name, [bias, inside[members].mean()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--criteria", nargs="+", default=[], metavar="COLUMN")
    arguments = parser.parse_args()
    for path in arguments.files:
        measure(path, arguments.criteria)


if __name__ == "__main__":
    main()
