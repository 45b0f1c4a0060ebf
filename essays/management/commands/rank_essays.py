import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management.base import CommandError, CommandParser

from essays import essay_files
from essays.analyses import analyse_texts
from essays.engine import model as engine
from essays.engine.analysis import Analysis
from essays.engine.appraisal import Appraisal, Script, appraise
from essays.engine.gaming.flags import fit_to_learn_from
from essays.engine.presets import DEFAULT_PRESET, PRESETS
from essays.engine.scorer import runs_against
from essays.engine.size import why_too_long
from essays.engine.standing import Marked, standing
from essays.engine.targets import OVERALL, why_too_few
from essays.essay_files import MarkColumn
from essays.ranking import ranks_of
from lms.management.base import FileCommand, progress_bar
from lms.tables import Row, spreadsheet_text

_HEADINGS = ("id", "rank", "score", "low", "high", "flags")
_EXPLANATIONS = ("reasons", "coherence", "weak_transitions", "mark_next")


class Command(FileCommand):
    help = "Rank a table of essays with columns id and text. Prints CSV in the file's order."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--train",
            type=Path,
            metavar="FILE",
            help="marked essays; without them, the score is only a relative standing",
        )
        parser.add_argument(
            "--target",
            action="append",
            metavar="COLUMN",
            help="the training column to predict (default: score); repeat for more",
        )
        parser.add_argument(
            "--labels", type=essay_files.label_list, default=(), help=essay_files.LABELS_HELP
        )
        parser.add_argument(
            "--prompt", default="", help="the task, for essays with none in a prompt column"
        )
        parser.add_argument(
            "--explain",
            action="store_true",
            help="add columns for reasons, coherence and the order to mark in",
        )
        parser.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET)

    def handle(
        self, *, file: Path, train: Path | None, target: list[str] | None, **options: Any
    ) -> None:
        if (target or options["labels"]) and not train:
            raise CommandError("--target and --labels describe the --train file, so give one.")
        if why_too_long(options["prompt"]):
            raise CommandError("The prompt is longer than an essay may be.")
        targets = list(dict.fromkeys(target or ["score"]))
        rows = essay_files.read_essays(file, ["id"])
        ids = [row.required("id") for row in rows]
        examples = essay_files.read_marked(train, targets) if train else []
        columns = _mark_columns(examples, targets, options["labels"])
        appraisals, notes = _appraisals(rows, examples, columns, options | {"train": train})

        explained = _EXPLANATIONS if options["explain"] else ()
        # A further target named "score" would otherwise repeat a heading.
        taken = (*_HEADINGS, *explained)
        further = [f"{name}_target" if name.lower() in taken else name for name in targets[1:]]
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow([*_HEADINGS, *map(spreadsheet_text, further), *explained])
        for row, rank, appraisal in zip(rows, _ranks(appraisals), appraisals, strict=True):
            cells = [spreadsheet_text(row["id"]), rank, *_results(appraisal, columns)]
            writer.writerow(cells + (_explanations(appraisal, row["text"]) if explained else []))
        queue = sorted(
            (a.priority, name) for name, a in zip(ids, appraisals, strict=True) if a.priority
        )
        if queue:
            notes.append(f"Mark these next: {', '.join(name for _, name in queue)}")
        for note in notes:
            self.say(note)


def _mark_columns(
    examples: Sequence[Row], targets: Sequence[str], labels: Sequence[str]
) -> dict[str, MarkColumn]:
    """By the name that the model knows each by. Checked before the slow reading begins."""
    columns = {target: essay_files.marks_in(examples, target, labels) for target in targets}
    for target, column in columns.items():
        if len(targets) > 1 and (problem := why_too_few(column.values)):
            raise CommandError(f"In the column “{target}”: {problem}")
    return {OVERALL: columns.pop(targets[0])} | columns


def _appraisals(
    rows: Sequence[Row],
    examples: Sequence[Row],
    columns: dict[str, MarkColumn],
    options: dict[str, Any],
) -> tuple[list[Appraisal], list[str]]:
    """With what the teacher should know about the marks."""
    essays, given = (essay_files.trimmed(some, options["prompt"]) for some in (rows, examples))
    with progress_bar() as report:
        texts = [essay.text for essay in (*given, *essays)]
        analyses = analyse_texts(texts, lambda done: report("Reading essays", 0.9 * done))
        known, unknown = analyses[: len(given)], analyses[len(given) :]
        report("Ranking", 0.9)
        sound, marks = fit_to_learn_from(given, known), columns[OVERALL].values
        marked = {given[n].text: (known[n], marks[n]) for n in sound if np.isfinite(marks[n])}
        notes = _notes(list(marked.values()), flagged=len(given) - len(sound))
        model = None
        if problem := why_too_few(marks[sound]):
            notes += [f"The scores are standings, not marks. {problem}"] if options["train"] else []
        else:
            authors = essay_files.authors_of(examples)
            model = _train(known, columns, authors, sound, options["preset"])
        # An essay that is in both files has been marked already.
        scripts = [
            Script(essay, analysis, marked[essay.text][1] if essay.text in marked else None)
            for essay, analysis in zip(essays, unknown, strict=True)
        ]
        ranked = {essay.text for essay in essays}
        elsewhere = [pair for text, pair in marked.items() if text not in ranked]
        return appraise(scripts, model, elsewhere), notes


def _notes(marked: Sequence[Marked], flagged: int) -> list[str]:
    notes = [f"Marked essays that are flagged, and so not learned from: {flagged}."] * bool(flagged)
    if runs_against(standing([essay for essay, _ in marked]), [mark for _, mark in marked]):
        notes.append(
            "Higher marks go with weaker writing, so the weakest essay ranks first. If your "
            "lowest number is the best, give the marks worst first, as in --labels 6,5,4,3,2,1."
        )
    return notes


def _train(
    analyses: Sequence[Analysis],
    columns: dict[str, MarkColumn],
    authors: Sequence[str],
    rows: Sequence[int],
    preset: str,
) -> engine.EssayModel:
    marks = {name: column.values[rows].tolist() for name, column in columns.items()}
    return engine.train(
        [analyses[row] for row in rows],
        marks.pop(OVERALL),
        criteria=marks,
        labelled=all(column.labels for column in columns.values()),
        preset=preset,
        groups=[authors[row] for row in rows],
    )


def _ranks(appraisals: Sequence[Appraisal]) -> list[int]:
    """Flagged essays share the last place."""
    scores = [a.estimates[OVERALL].score if a.estimates else a.standing for a in appraisals]
    last = 1 + sum(score is not None for score in scores)
    return [rank or last for rank in ranks_of(scores)]


def _results(appraisal: Appraisal, columns: dict[str, MarkColumn]) -> list[str]:
    first, *further = (
        column.cells(appraisal.estimates[name]) if name in appraisal.estimates else ["", "", ""]
        for name, column in columns.items()
    )
    if appraisal.standing is not None:
        first[0] = f"{appraisal.standing:.4f}"
    return [*first, "; ".join(appraisal.flags), *(score for score, _, _ in further)]


def _explanations(appraisal: Appraisal, text: str) -> list[str]:
    value, weakest = appraisal.coherence or (None, ())
    return [
        " ".join(reason.text for reason in appraisal.reasons),
        "" if value is None else f"{value:.2f}",
        spreadsheet_text(" | ".join(text[start:end] for start, end in weakest)),
        str(appraisal.priority or ""),
    ]
