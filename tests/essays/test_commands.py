import csv
from io import StringIO

import pytest
from django.core.management import CommandError

from sample.course import CONTENT
from tests.helpers import ESSAYS, command

BEST = max(ESSAYS[:30], key=lambda row: row.number("score"))["text"]
WORST = min(ESSAYS[:30], key=lambda row: row.number("score"))["text"]


def as_csv(rows):
    output = StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue()


@pytest.fixture
def unmarked(table):
    return table(as_csv([("id", "text"), ("=worst", WORST), ("best", BEST), ("empty", "")]))


def test_rank_essays_prints_a_column_for_each_target(table, unmarked):
    others = [row for row in ESSAYS[:30] if row["text"] not in (BEST, WORST)]
    rows = [(row["text"], row["score"], 100 - row.number("score")) for row in others]
    train = table(as_csv([("text", "score", "faults"), *rows, ("Unmarked.", "", "")]), "train.csv")
    output = command("rank_essays", unmarked, "--train", train, "--target=score", "--target=faults")
    worst, best, empty = csv.DictReader(StringIO(output))
    assert (empty["rank"], empty["score"], empty["flags"]) == ("3", "", "no text")
    assert list(best) == ["id", "rank", "score", "low", "high", "flags", "faults"]
    assert (worst["id"], best["rank"]) == ("'=worst", "1")
    assert float(worst["score"]) < 8 < 14 < float(best["score"])
    assert float(worst["faults"]) > float(best["faults"])


def test_with_no_marks_it_gives_a_standing(unmarked):
    worst, best, _ = csv.DictReader(StringIO(command("rank_essays", unmarked)))
    assert float(best["score"]) > float(worst["score"])


def test_too_few_marks_are_explained(table, unmarked):
    with pytest.raises(CommandError, match="Mark at least"):
        command("rank_essays", unmarked, "--train", table("text,score\nHello.,1\n", "train.csv"))


def test_evaluate_essays_prints_our_figures_beside_the_papers():
    lines = command("evaluate_essays", CONTENT / "essays.csv").splitlines()
    assert "30 marked essays" in lines[0]
    baseline = next(line for line in lines if "Baseline" in line).split()
    assert float(baseline[2]) > 0.7
    assert baseline[-2:] == ["0.651", "0.670"]
