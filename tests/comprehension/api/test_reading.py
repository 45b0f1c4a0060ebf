from datetime import timedelta

from django.utils import timezone

from comprehension.models.reading import Click, Reading
from comprehension.texts import shelf
from lms import jobs
from lms.models import Job
from tests.comprehension.api.conftest import API, listed
from tests.comprehension.insights.playing import enrol, let_days_pass, play_through
from tests.helpers import blamed_fields

VOCABULARY = "learners/l1/vocabulary/"


def foreign_spans(page):
    return [span for spans in page["paragraphs"] for span in spans if span["word"]]


def test_a_page_is_looked_at_opened_asked_about_and_finished(api, learner, text):
    url = f"{API}/learners/l1/texts/{text.pk}/"
    seen = api.get(url).json()
    assert (seen["reading"], seen["page"], Reading.objects.count()) == (None, 1, 0)
    opened = api.post(f"{API}/readings/", {"learner": "l1", "text": text.pk}).json()
    assert opened["paragraphs"] == seen["paragraphs"]

    span, reading = foreign_spans(opened)[0], f"{API}/readings/{opened['reading']}"
    for _ in range(2):
        told = api.post(f"{reading}/words/", {"word": span["word"]}).json()
        assert told == {"word": span["word"], "meaning": span["meaning"]}
    assert api.get(url).json() == opened | {"asked": [span["word"]]}
    assert {entry["stage"] for entry in listed(api, VOCABULARY)} == {"learning"}
    assert blamed_fields(api.post(f"{reading}/words/", {"word": "99-0"})) == ["word"]

    finished = api.post(f"{reading}/finish/").json()
    assert api.post(f"{reading}/finish/").json() == finished
    assert api.get(url).json()["page"] == finished["next_page"] == 2
    assert blamed_fields(api.get(url, {"page": seen["pages"] + 1})) == ["page"]


def test_a_lower_target_leaves_more_foreign(api, learner, text):
    def opened(**target):
        return api.post(f"{API}/readings/", {"learner": "l1", "text": text.pk, **target}).json()

    usual, hard = opened(), opened(target=50)
    assert (usual["target"], hard["target"]) == (85, 50)
    assert hard["foreign_words"] > usual["foreign_words"]
    assert opened(target=50) == opened() == hard


def test_a_withdrawn_text_can_only_be_looked_at(api, learner, text):
    body = {"learner": "l1", "text": text.pk}
    page = api.post(f"{API}/readings/", body).json()
    shelf.withdraw(text)
    assert blamed_fields(api.post(f"{API}/readings/", body)) == ["text"]
    asked = {"word": foreign_spans(page)[0]["word"]}
    assert api.post(f"{API}/readings/{page['reading']}/words/", asked).status_code == 409
    assert not Click.objects.exists()
    assert api.get(f"{API}/learners/l1/texts/{text.pk}/").status_code == 200


def test_a_vocabulary_is_paged_and_filtered(api, learner, sentence):
    def words(**query):
        return [entry["forms"][0] for entry in listed(api, VOCABULARY, **query)]

    play_through(learner, sentence, gern="green")
    let_days_pass(learner, 8)
    assert words(limit=3) == ["gern", "kalte", "Milch", "trinkt"]
    assert words(stage="learning") == words(worth_revising=False) == ["gern"]
    assert words(stage="fading", search="MILK") == ["Milch"]
    assert words(met_since=timezone.now() - timedelta(days=7)) == []
    assert blamed_fields(api.get(f"{API}/{VOCABULARY}", {"stage": "new"})) == ["stage"]


def test_difficulty_is_worked_out_only_when_asked(api, course, learner, sentence):
    url = f"{API}/texts/{sentence.text_id}/difficulty/"
    enrol(course, 2)
    assert api.get(url).json() == {
        "up_to_date": False,
        "summary": None,
        "results": [],
        "next": None,
    }
    assert not Job.objects.exists()
    play_through(learner, sentence)
    jobs.run(api.post(url).json()["id"])

    page = api.get(url, {"learner": "l1"}).json()
    assert page["up_to_date"]
    assert page["summary"]["learners"] == 3
    assert page["results"][0]["understood"] > page["summary"]["understood"]
    assert len(listed(api, url, limit=2)) == 3
    assert blamed_fields(api.get(url, {"learner": ""})) == ["learner"]
    assert api.post(url).status_code == 204
