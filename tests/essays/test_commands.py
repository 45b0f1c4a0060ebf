import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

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
    assert float(best["low"]) < float(best["score"]) < float(best["high"])
    assert float(worst["faults"]) > float(best["faults"])


def ranked(*arguments):
    return list(csv.DictReader(StringIO(command("rank_essays", *arguments))))


def labelled(table, labels):
    rows = [
        (row["text"], labels[int(row.number("score") * len(labels) // 21)]) for row in ESSAYS[:30]
    ]
    return table(as_csv([("text", "score"), *rows]), "train.csv")


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (["A1", "a2", "B1", "B2", "c1"], []),
        (["F", "D", "C", "B", "A"], []),
        (["5", "4", "3", "2", "1"], ["--labels=5,4,3,2,1"]),
        (["Poor", "weak", "Fair", "Good", "Top"], ["--labels=poor, weak,fair,good,top"]),
    ],
)
def test_labels_come_back_as_labels(table, unmarked, labels, options):
    worst, best, _ = ranked(unmarked, "--train", labelled(table, labels), *options)
    order = [label.lower() for label in labels]
    assert order.index(worst["score"].lower()) <= 1
    low, score, high = (order.index(best[name].lower()) for name in ("low", "score", "high"))
    assert 2 <= low <= score == high == 4


@pytest.mark.parametrize(
    ("marks", "options", "message"),
    [
        ("good bad good", [], "line 2: The score “good” is not on one scale.*--labels"),
        ("A1 B2 absent", [], "line 4: The score “absent”"),
        ("1 2 absent", [], "line 4: The score “absent” is not a number"),
        ("good bad fair", ["--labels=bad,good"], "“fair” is not one of: bad, good"),
    ],
)
def test_a_mark_that_fits_no_scale_is_named(table, unmarked, marks, options, message):
    train = table(
        as_csv([("text", "score"), *(("Hello.", mark) for mark in marks.split())]), "t.csv"
    )
    with pytest.raises(CommandError, match=message):
        ranked(unmarked, "--train", train, *options)


def test_gamed_essays_rank_last_with_no_score(table):
    prompt = "Write about a journey that you will never forget. " + BEST[:300]
    texts = [" ".join(reversed(BEST.split())), f"{WORST} {WORST}", prompt, WORST]
    file = table(as_csv([("id", "text"), *enumerate(texts)]))
    *gamed, honest = ranked(file, "--prompt", prompt)
    assert [(row["rank"], row["score"]) for row in gamed] == [("2", "")] * 3
    assert [row["flags"] for row in gamed[1:]] == ["repeated passages", "copy of the prompt"]
    assert (honest["rank"], honest["flags"]) == ("1", "")


def test_explain_adds_reasons_and_the_order_to_mark_in(unmarked):
    worst, best, empty = ranked(unmarked, "--explain")
    assert worst["reasons"] != best["reasons"] != empty["reasons"] == ""
    assert 0 < float(best["coherence"]) < 1
    assert {worst["mark_next"], best["mark_next"]} == {"1", "2"}


def test_with_no_marks_it_gives_a_standing(unmarked):
    worst, best, _ = csv.DictReader(StringIO(command("rank_essays", unmarked)))
    assert float(best["score"]) > float(worst["score"])


def noted(*arguments):
    output, notes = StringIO(), StringIO()
    call_command("rank_essays", *map(str, arguments), stdout=output, stderr=notes)
    return list(csv.DictReader(StringIO(output.getvalue()))), notes.getvalue()


def test_too_few_marks_give_a_standing_and_are_not_suggested_again(table, unmarked):
    (worst, best, _), notes = noted(
        unmarked, "--train", table(as_csv([("text", "score"), (BEST, 9)]), "t.csv")
    )
    assert (best["rank"], worst["rank"], best["low"]) == ("1", "2", "")
    assert "standings, not marks. Mark at least 3" in notes
    assert notes.endswith("Mark these next: =worst\n")


def test_marks_where_one_is_best_are_learned_and_queried(table, unmarked):
    rows = [(row["text"], 21 - row.number("score")) for row in ESSAYS[:12]]
    (worst, best, _), notes = noted(
        unmarked, "--train", table(as_csv([("text", "score"), *rows]), "t.csv")
    )
    assert float(best["score"]) < 7 < 13 < float(worst["score"])
    assert "--labels 6,5,4,3,2,1" in notes


def test_the_penalty_for_a_gamed_essay_is_not_learned(table, unmarked):
    honest = [("text", "score"), *((row["text"], row["score"]) for row in ESSAYS[:12])]
    cheat = (f"{BEST} {BEST}", 0)
    rows, notes = noted(unmarked, "--train", table(as_csv([*honest, cheat]), "t.csv"))
    assert rows == ranked(unmarked, "--train", table(as_csv(honest), "t.csv"))
    assert "not learned from: 1" in notes


def test_evaluate_essays_prints_our_figures_beside_the_papers():
    lines = command("evaluate_essays", CONTENT / "essays.csv").splitlines()
    assert "30 marked essays" in lines[0]
    baseline = next(line for line in lines if "Baseline" in line).split()
    assert float(baseline[2]) > 0.7
    assert baseline[-2:] == ["0.651", "0.670"]
