from django.utils import timezone

from comprehension import play
from comprehension.models import Hit
from lms.people.merging import merge
from tests.comprehension.api.conftest import API, ids, listed
from tests.comprehension.insights.playing import enrol, play_through
from tests.helpers import count_queries


def test_hits_and_submissions_are_filtered(api, course, learner, text, sentence):
    [classmate] = enrol(course, 1)
    done = play_through(learner, sentence)
    begun = play.start_hit(classmate, text.sentences.first())
    for query in ({"learner": "l1"}, {"sentence": sentence.pk}, {"text": sentence.text_id}):
        assert ids(api, "hits/", **query) == [done.pk]
        assert len(ids(api, "submissions/", **query)) == 1
    assert (ids(api, "hits/", finished=True), ids(api, "hits/", finished=False)) == (
        [done.pk],
        [begun.pk],
    )
    for query in ({"learner": "c0"}, {"hit": begun.pk}, {"text": text.pk}):
        assert ids(api, "submissions/", **query) == []
    [submission] = listed(api, "submissions/")
    assert api.get(f"{API}/submissions/{submission['id']}/").json() == submission


def test_play_has_changed_when_its_learners_id_has(api, course, learner, sentence):
    [duplicate] = enrol(course, 1)
    play_through(duplicate, sentence)

    def changed_by(act):
        before = timezone.now()
        act()
        lists = (listed(api, path, updated_since=before) for path in ("hits/", "submissions/"))
        return [row["learner"] for rows in lists for row in rows]

    assert changed_by(duplicate.save) == []
    duplicate.external_id = "c1"
    assert changed_by(duplicate.save) == ["c1", "c1"]
    assert changed_by(lambda: merge(learner, duplicate)) == ["l1", "l1"]


def test_a_retried_round_gets_its_first_answer(api, learner, sentence):
    hit = api.post(f"{API}/hits/", {"learner": "l1"}, headers={"Idempotency-Key": "a"}).json()
    guesses = [{"token": 1, "text": "drinks"}, {"token": 2, "text": "cat"}]
    body = {"hit": hit["id"], "round": 1, "guesses": guesses}
    first, second = (
        api.post(f"{API}/submissions/", body, headers={"Idempotency-Key": "b"}) for _ in range(2)
    )
    assert (second.status_code, second.json()) == (201, first.json())
    assert Hit.objects.get().rounds_played == 1


def test_longer_lists_take_no_more_queries(api, course, learner, sentence):
    paths = [f"{API}/{path}/" for path in ("hits", "submissions", "submissions/export", "texts")]
    play_through(learner, sentence)
    api.get(paths[0])
    few = [count_queries(api, path) for path in paths]
    for classmate in enrol(course, 4):
        play_through(classmate, sentence)
    assert [count_queries(api, path) for path in paths] == few
