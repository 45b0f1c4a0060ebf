import pytest
from django.utils import timezone

from comprehension import play
from comprehension.models import Sentence, Text
from lms.models import Job
from tests.comprehension.api.conftest import API, ids, listed
from tests.comprehension.insights.playing import play_through
from tests.helpers import blamed_fields, signed_in, work

RAIN = {"foreign": "Es regnet .", "english": "It rains .", "links": "0-0 1-1 2-2"}


def test_a_linked_text_is_added_once_published_and_withdrawn(api):
    body = {"title": "Weather", "target": 90, "sentences": [RAIN]}
    reply = api.post(f"{API}/texts/", body)
    text, url = reply.json(), reply["Location"]
    assert (reply.status_code, text["published"], text["target"]) == (201, False, 90)
    again = api.post(f"{API}/texts/", body)
    assert (again.status_code, again.json()) == (200, text)

    assert ids(api, "sentences/") == []
    for query in ({"text": text["id"]}, {"published": "false"}, {"published": "any"}):
        assert ids(api, "sentences/", **query) == text["sentences"]
    assert api.post(f"{url}publish/").json()["published"]
    assert ids(api, "sentences/") == text["sentences"]
    assert ids(api, "texts/", published=False) == []
    assert not api.post(f"{url}withdraw/").json()["published"]
    assert api.delete(url).status_code == 204
    assert not Sentence.objects.exists()


def test_running_text_is_linked_by_a_job_and_cannot_be_published_before(api, aligner):
    body = {"foreign": "Der Hund schläft. Die Katze spielt."}
    reply = api.post(f"{API}/texts/", body | {"english": "The dog sleeps. The cat plays."})
    url = f"{API}/texts/{reply.json()['result']['text']}/"
    assert (reply.status_code, api.get(url).json()["awaiting_links"]) == (202, 2)
    assert api.post(f"{url}publish/").json()["code"] == "not_linked"

    Job.objects.update(state="failed")
    assert api.post(f"{url}link/").status_code == 202
    before = timezone.now()
    work()
    [text] = listed(api, "texts/", updated_since=before)
    assert (text["sentence_count"], text["awaiting_links"]) == (2, 0)
    assert "1-1" in listed(api, "sentences/", text=text["id"])[1]["links"]
    assert api.post(f"{url}link/").status_code == 200


def test_a_text_with_a_doubt_is_published_only_on_purpose(api):
    url = api.post(f"{API}/texts/", {"sentences": [RAIN]})["Location"]
    Sentence.objects.update(doubt="drafted")
    assert api.post(f"{url}publish/").json()["code"] == "unchecked"
    assert api.post(f"{url}publish/", {"anyway": True}).json()["to_check"] == 1


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "sentences"),
        ({"sentences": [RAIN], "foreign": "Es regnet."}, "sentences"),
        ({"sentences": [RAIN, RAIN | {"links": "9-9"}]}, "sentences.1.links"),
        ({"sentences": [RAIN | {"foreign": "a " * 81}]}, "sentences.0.foreign"),
        ({"sentences": [RAIN, {"foreign": "\u200b"}]}, "sentences.1"),
        ({"sentences": [RAIN], "target": 100}, "target"),
        ({"foreign": "?!"}, "foreign"),
    ],
)
def test_a_bad_text_is_refused_by_field(api, body, field):
    assert blamed_fields(api.post(f"{API}/texts/", body)) == [field]
    assert not Text.objects.exists()


def test_what_has_been_played_is_not_deleted_or_reworded(api, learner, sentence):
    play.start_hit(learner, sentence)
    url = f"{API}/sentences/{sentence.pk}/"
    for played in (url, f"{API}/texts/{sentence.text_id}/"):
        assert api.delete(played).json()["code"] == "played"
    assert "fixed" in api.patch(url, {"foreign": "Anna trinkt Tee."}).json()["detail"]


def test_links_follow_the_words_unless_they_are_given(api, sentence):
    url = f"{API}/sentences/{sentence.pk}/"
    moved = api.patch(url, {"english": "Anna gladly drinks cold milk.", "edition": 0}).json()
    assert (moved["links"], moved["edition"]) == ("0-0 1-2 2-3 3-4 4-1 5-5", 1)
    assert api.patch(url, {"english": "Stale", "edition": 0}).json()["code"] == "stale_edition"
    assert api.patch(url, RAIN).json().items() >= (RAIN | {"awaits_links": False}).items()
    assert blamed_fields(api.patch(url, {"links": "5-5"})) == ["links"]
    assert api.patch(url, {"relink": True}).json()["awaits_links"]


def test_a_new_title_changes_the_sentences_wherever_it_is_given(api, sentence, instructor, staff):
    text, form = sentence.text, {"title": "Lunch", "target": 80}
    for rename in (
        lambda: api.patch(f"{API}/texts/{text.pk}/", form),
        lambda: signed_in(instructor).post(text.get_absolute_url(), form),
        lambda: signed_in(staff).post(f"/admin/comprehension/text/{text.pk}/change/", form),
    ):
        Text.objects.update(title="Breakfast")
        before = timezone.now()
        assert ids(api, "sentences/", updated_since=before, published="any") == []
        rename()
        [changed] = listed(api, "sentences/", updated_since=before, published="any")
        assert changed["text"] == "Lunch"


def test_a_correction_changes_open_hits_at_once_and_marks_by_a_job(api, learner, sentence):
    finished = play_through(learner, sentence, gern="happily")
    open_hit, before = play.start_hit(learner, sentence), timezone.now()
    api.patch(f"{API}/sentences/{sentence.pk}/", {"english": "Anna drinks cold milk happily ."})
    assert ids(api, "hits/", updated_since=before) == [open_hit.pk]
    assert ids(api, "submissions/", updated_since=before) == []

    Sentence.objects.update(awaits_links=False)
    Job.objects.exclude(kind="rescore guesses").delete()
    work()
    assert finished.pk in ids(api, "hits/", updated_since=before)
    assert listed(api, "submissions/", updated_since=before)[0]["points"] == 40
