"""Lays an evaluation out as tables and plots, for the command and the admin alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lms.management.base import figure
from lms.training import SIGNIFICANCE

_RECALL = [(f"recall@{depth}", f"recall_at_{depth}", ".1%") for depth in (1, 25, 50)]
_FIT = [
    ("expected", "expected_qc", ".3f"),
    ("1-best", "best_qc", ".3f"),
    ("log-likelihood", "log_likelihood", ".3f"),
]
_RIGHT = [
    ("predicted", "predicted_share_right", ".1%"),
    ("true", "share_right", ".1%"),
    ("mean gap", "calibration_error", ".1%"),
    ("AUC", "auc", ".3f"),
]
_BLANK = [
    ("predicted", "predicted_share_blank", ".1%"),
    ("true", "share_blank", ".1%"),
    ("AUC", "blank_auc", ".3f"),
]
STAR = "* differs from the table's first row, at p < 0.05."
# A plot's square runs from 0 to 100, for qualities from this up to 1.
_LOWEST_QUALITY = -0.25


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


class Plot(NamedTuple):
    title: str
    x_label: str
    y_label: str
    # In the plot's square, with y running down: x, y and radius; and a tick's x, y and label.
    points: list[tuple[float, float, float]]
    ticks: list[tuple[float, float, str]]


def tables(results: Mapping[str, Any]) -> list[Table]:
    adapted = results["user_adapted"]
    models = [("Basic", results["basic"]), ("User-adapted", adapted | {"p": results["adaptation"]})]
    ablations = [("None", adapted), *((a["removed"].capitalize(), a) for a in results["ablations"])]
    bands = [
        [f"{band['lowest']:.0%} to {band['lowest'] + 0.1:.0%}", f"{band['guesses']:,}"]
        + [f"{band[key]:.1%}" for key in ("predicted", "observed")]
        for band in results["reliability"]
    ]
    found = [
        _table("Table 1. Recall of non-blank guesses, as typed", "Model", models, _RECALL),
        _table("Table 2. Quality correlation", "Model", models, _FIT),
        _table("Table 3. Without a group of features", "Removed", ablations, [*_FIT, _RECALL[0]]),
        Table(
            "Calibration by chance of a right guess",
            ["Chance", "guesses", "predicted", "true"],
            bands,
        ),
        _table("Share right", "Model", models, _RIGHT),
        _table("Share blank", "Model", models, _BLANK),
    ]
    return [table for table in found if table.rows]


def _table(
    title: str,
    first_heading: str,
    summaries: list[tuple[str, dict[str, Any]]],
    columns: list[tuple[str, str, str]],
) -> Table:
    def cell(summary: dict[str, Any], key: str, form: str) -> str:
        p = summary.get("p", {}).get(key)
        return figure(summary[key], form) + ("*" if p is not None and p < SIGNIFICANCE else " ")

    rows = [[name, *(cell(of, key, form) for _, key, form in columns)] for name, of in summaries]
    return Table(title, [first_heading, *(heading for heading, _, _ in columns)], rows)


def plots(results: Mapping[str, Any]) -> list[Plot]:
    def place(quality: float) -> float:
        return round(100 * max(quality - _LOWEST_QUALITY, 0) / (1 - _LOWEST_QUALITY), 1)

    ticks = [(place(q), 100 - place(q), f"{q:g}") for q in (0, 0.25, 0.5, 0.75, 1)]
    found = [
        Plot(
            title,
            x_label,
            "Quality of the learner's guess",
            [
                (place(row[column]), round(100 - place(row[0]), 1), 0.9)
                for row in results["qualities"]
            ],
            ticks,
        )
        for column, title, x_label in [
            (1, "Figure 4. The likeliest guess", "Quality of the model's first choice"),
            (2, "Figure 5. All guesses, by their chance", "Expected quality"),
        ]
    ]
    most = max((band["guesses"] for band in results["reliability"]), default=1)
    bands = [
        (100 * b["predicted"], 100 - 100 * b["observed"], 1 + 3 * (b["guesses"] / most) ** 0.5)
        for b in results["reliability"]
    ]
    percentages = [(float(share), 100.0 - share, f"{share}%") for share in range(0, 101, 25)]
    found.append(Plot("Calibration", "Predicted chance", "Share right", bands, percentages))
    return [plot for plot in found if plot.points]
