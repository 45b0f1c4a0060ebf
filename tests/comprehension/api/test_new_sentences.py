import pytest

from comprehension import alignments
from comprehension.models import Alignment, Sentence
from lms import jobs
from lms.models import Job
from tests.comprehension.api.conftest import API
from tests.helpers import api_for, blamed_fields

URL = f"{API}/learners/l1/predictions/"


def test_a_read_key_gets_for_a_new_sentence_what_a_stored_one_gets(course, learner, sentence):
    reader = api_for(course, is_read_only=True)
    [stored] = reader.get(URL, {"text": sentence.text_id}).json()["results"]
    new = reader.post(URL, sentence.wording._asdict()).json()
    assert new["words"] == stored["words"]
    assert new["context_pending"]
    assert new["little_evidence"]
    assert not new["links_pending"]
    assert Sentence.objects.count() == 1


def test_missing_links_are_done_without_until_a_worker_has_found_them(api, learner, aligner):
    pair = {"foreign": "Der Hund schläft.", "english": "The dog sleeps."}
    first = [api.post(URL, pair).json() for _ in range(2)][-1]
    assert first["links_pending"]
    assert [(word["foreign"], word["p_correct"]) for word in first["words"]] == [
        *(("Der", None), ("Hund", None), ("schläft", None))
    ]
    jobs.run(Job.objects.get(kind="link new sentences").pk)
    second = api.post(URL, pair).json()
    assert not second["links_pending"]
    assert second["words"][1]["reference"] == "dog"
    assert 0 < second["words"][1]["p_correct"] < 1


def test_a_sentence_with_no_translation_gets_likely_guesses(api, learner):
    reply = api.post(URL, {"foreign": "Milch!"}).json()
    assert "milk" in [guess["word"] for guess in reply["words"][0]["guesses"]]
    assert not (reply["links_pending"])
    assert not (Job.objects.exists())
    assert api.post(URL, {"foreign": "12!"}).json()["words"] == []


def test_only_so_many_sentences_wait_for_links(api, learner, monkeypatch):
    monkeypatch.setattr(alignments, "MOST_WAITING", 1)
    for word in ("Hund", "Haus"):
        assert api.post(URL, {"foreign": word, "english": "it"}).json()["links_pending"]
    assert Alignment.objects.count() == 1


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"foreign": "\u200b"}, "foreign"),
        ({"foreign": "a," * 41}, "foreign"),
        ({"foreign": "Ja", "english": "Yes", "links": "1-0"}, "links"),
    ],
)
def test_a_bad_sentence_is_refused_by_field(api, learner, body, field):
    assert blamed_fields(api.post(URL, body)) == [field]
