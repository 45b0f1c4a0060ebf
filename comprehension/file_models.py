"""Trains, predicts and evaluates on tables of guesses at single words."""

from collections.abc import Iterator, Sequence
from typing import Any

from comprehension import contexts
from comprehension.engine.evaluation import evaluate
from comprehension.engine.model import Prediction
from comprehension.engine.presets import PRESETS
from comprehension.engine.splits import Split, splits
from comprehension.engine.training import TrainingSet, vocabulary_for
from comprehension.engine.word_guesses import CANDIDATES, GuessLog, WordGuess
from lms.jobs import Report


def predict_rows(
    rows: Sequence[WordGuess], train: Sequence[WordGuess], preset: str, report: Report
) -> Iterator[tuple[int, Prediction]]:
    """Each row's index with its prediction, in no set order."""
    log = GuessLog(train, _fillers([*train, *rows], preset, report))
    report("Training", 0.4)
    data = TrainingSet(
        log.examples,
        vocabulary_for(log.examples, PRESETS[preset], size=CANDIDATES),
        PRESETS[preset],
        progress=lambda done: report("Training", 0.4 + 0.3 * done),
    )
    puzzles = [data.classmates.inform(log.puzzle(row)) for row in rows]
    for done, (index, [prediction]) in enumerate(data.fit().model.predict_all(puzzles)):
        report("Predicting", 0.8 + 0.2 * done / len(rows))
        yield index, prediction


def evaluate_rows(
    rows: Sequence[WordGuess], preset: str, report: Report, hold_out: str, folds: int, seed: int
) -> dict[str, Any]:
    """Each fold is predicted as `predict_rows` would: no held-out row is another's history."""
    parts = splits(GuessLog(rows).examples, hold_out, folds, seed)
    fillers, apart = _fillers(rows, preset, report), []
    for train, test in parts:
        log = GuessLog([rows[example.hit] for example in train], fillers)
        apart.append(Split(log.examples, [log.example(rows[e.hit], e.hit) for e in test]))
    return evaluate(
        apart, PRESETS[preset], (), CANDIDATES, lambda done: report("Evaluating", 0.1 + 0.9 * done)
    )


def _fillers(rows: Sequence[WordGuess], preset: str, report: Report) -> contexts.Fillers:
    sentences = [row.gapped for row in rows if PRESETS[preset].reads_context]
    return contexts.file_fillers(sentences, lambda done: report(contexts.STAGE, 0.1 * done))
