from essays.api.serializers.essays import EssaySerializer
from essays.api.serializers.rankings import RankedSerializer
from essays.api.serializers.results import CriterionSerializer
from tests.essays.api.calls import JOURNEY, listed
from tests.essays.classroom import ranking_of, read, write
from tests.essays.marking.desk import crowd, score, scored
from tests.helpers import blamed_fields

RANKING = f"{JOURNEY}/ranking/"


def test_a_ranking_comes_whole_unless_it_is_limited(api, assignment):
    crowd(assignment, 120)
    whole = ranking_of(api, assignment)
    assert (len(whole["results"]), whole["next"]) == (120, None)
    assert len(api.get(RANKING, {"limit": 40}).json()["results"]) == 40
    for field in ("essay", "rank"):
        assert listed(api, RANKING, field, limit=40) == [row[field] for row in whole["results"]]
    assert blamed_fields(api.get(RANKING, {"limit": 0})) == ["limit"]
    assert blamed_fields(api.get(RANKING, {"cursor": "x"})) == ["cursor"]


def test_a_group_is_ranked_among_itself(api, assignment, group):
    _, middle, last = (scored(assignment, value) for value in (18, 12, 6))
    group.learners.add(middle.learner, last.learner)
    assert listed(api, RANKING, "essay", group=group.pk, limit=1) == [middle.pk, last.pk]
    ranking = api.get(RANKING, {"group": group.pk}).json()
    assert ([row["rank"] for row in ranking["results"]], ranking["mark_next"]) == (
        [1, 2],
        middle.pk,
    )


def test_a_row_says_what_the_essay_and_the_schema_do(api, levelled):
    essay = score(write(levelled, "Hello.", "B1", {"Range": "C1"}), 3.4, {"Grammar": 1.5})
    (row,) = ranking_of(api, levelled)["results"]
    assert row.keys() == RankedSerializer().fields.keys()
    assert row["criteria"][0].keys() == CriterionSerializer().fields.keys()
    shown = read(api, essay)
    assert shown.keys() == EssaySerializer().fields.keys()
    assert all(shown[name] == row[name] for name in row.keys() - {"essay", "rank", "ranked_by"})
    labels = [(each["mark_label"], each["score_label"]) for each in (row, *row["criteria"])]
    assert labels == [("B1", "B2"), (None, "B1"), ("C1", None)]
