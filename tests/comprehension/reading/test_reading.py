import re
from collections import defaultdict

import pytest
from bs4 import BeautifulSoup
from django.db.models import F

from comprehension import play
from comprehension.apps import KIND
from comprehension.examples import course_examples
from comprehension.insights.vocabulary import vocabulary_of
from comprehension.models import Sentence, Text
from comprehension.models.reading import Click, Reading
from comprehension.predictions import chances
from comprehension.reading.next_sentence import next_sentence
from comprehension.reading.pages import pages_of
from comprehension.reading.plans import plan_for
from comprehension.texts import correcting, shelf
from lms.models import ModelFile, Predictor
from tests.helpers import count_queries, new_user, signed_in

JSON = {"Accept": "application/json"}


@pytest.fixture
def reader(learner):
    return signed_in(learner.user)


def read(client, text, query=""):
    """The page's address for posts, and its foreign words."""
    page = client.get(f"/courses/german/read/{text.pk}/{query}").text
    return re.search(r'action="(\S+readings\S+)"', page)[1], re.findall(r'value="(\d+-\d+)"', page)


def test_pages_hold_every_sentence_once_in_order(text):
    pages = pages_of(text)
    assert len(pages) > 1
    assert [pk for page in pages for pk in page] == [s.pk for s in text.sentences.all()]


def test_a_lower_target_leaves_more_foreign(text, reader):
    for target in (95, 60):
        Text.objects.update(target=target)
        reader.post(read(reader, text, "?page=1")[0])
    careful, bold = Reading.objects.order_by("pk")
    assert 0 < careful.foreign_words < bold.foreign_words
    assert 0.35 * bold.words < bold.expected_misses <= 0.4 * bold.words


def test_a_page_stays_put_until_it_is_finished_and_the_text_resumes(text, reader):
    address, words = read(reader, text)
    reader.post(address, {"word": words[0]})
    assert read(reader, text) == (address, words)
    reader.post(address)
    assert "Page 2 of" in reader.get(f"/courses/german/read/{text.pk}/").text


def test_a_click_reveals_the_word_once_and_counts_as_evidence(text, learner, reader):
    address, words = read(reader, text)
    place, token = map(int, words[0].split("-"))
    sentence = text.sentences.all()[place]
    [before] = chances(None, learner, [sentence])
    for _ in range(2):
        meaning = reader.post(address, {"word": words[0]}, headers=JSON).json()["meaning"]
    assert sentence.bitext.reference(token) in meaning
    assert Click.objects.filter(token=token).count() == 1
    [after] = chances(None, learner, [sentence])
    assert after[token].chance > before[token].chance
    assert after[token].is_due

    play.submit(play.start_hit(learner, sentence), 1, dict.fromkeys(sentence.bitext.boxes, "x"))
    [example] = course_examples(learner.course)
    assert example.puzzle.slots[sentence.bitext.boxes.index(token)].memory.revealed


@pytest.mark.parametrize("word", ["999-0", "0-999", "-1-0", "x", "0-0\0"])
def test_only_a_foreign_word_of_the_page_can_be_clicked(text, reader, word):
    assert reader.post(read(reader, text)[0], {"word": word}, headers=JSON).status_code == 409
    assert not Click.objects.exists()
    assert Reading.objects.get().finished_at is None


def test_an_edited_page_is_mixed_afresh(text, reader):
    address, words = read(reader, text)
    Sentence.objects.update(edition=F("edition") + 1)
    assert reader.post(address, {"word": words[0]}, headers=JSON).status_code == 409
    assert read(reader, text)[0] != address


def test_a_clicked_word_takes_the_teachers_correction(sentence, learner, reader):
    Text.objects.update(target=50)
    address, words = read(reader, sentence.text)
    told = reader.post(address, {"word": words[0]}, headers=JSON).json()["meaning"]
    correcting.correct(
        sentence, 0, sentence.wording._replace(english=sentence.english.replace(told, "corrected"))
    )
    assert [entry.meanings for entry in vocabulary_of(learner)] == [["corrected"]]
    assert Click.objects.get().reference == told


def test_sentences_without_links_or_translation_read_as_prose(sentence, reader):
    Sentence.objects.update(english='" come , " she said .', links="", is_playable=False)
    sentence.text.sentences.create(foreign="„ Gut ( ja ) ! “")
    page = BeautifulSoup(
        reader.get(f"/courses/german/read/{sentence.text_id}/").text, "html.parser"
    )
    assert page.select_one(".passage").text.strip() == '"Come," she said. „Gut (ja)!“'


def test_a_text_that_is_deleted_while_it_is_read_is_gone(text, reader):
    address, words = read(reader, text)
    reader.post(address, {"word": words[0]})
    shelf.delete(text)
    assert reader.post(address).status_code == 404


def test_a_damaged_model_stops_neither_reading_nor_play(text, learner, reader, instructor):
    predictor = Predictor.objects.of(learner.course, KIND)
    predictor.live = predictor.versions.create(
        number=1,
        preset="full",
        format_version=1,
        checksum="",
        resources={},
        metrics={},
        findings={},
    )
    predictor.save()
    ModelFile.objects.create(version=predictor.live, data=b"damaged")
    assert read(reader, text)[1]
    assert "Round 1" in reader.get("/courses/german/play/", follow=True).text
    forecast = signed_in(instructor).get(f"/courses/german/texts/{text.pk}/difficulty/")
    assert forecast.context["version"] is None


def test_only_the_class_reads_and_only_what_is_published(text, reader, course, outsider):
    address, _ = read(reader, text)
    classmate = course.learners.create(external_id="l2", user=new_user("classmate"))
    assert signed_in(classmate.user).post(address).status_code == 404
    assert signed_in(outsider).get(f"/courses/german/read/{text.pk}/").status_code == 404
    assert text.title in reader.get("/").text
    Text.objects.update(is_published=False)
    assert reader.get(f"/courses/german/read/{text.pk}/").status_code == 404
    assert reader.post(address).status_code == 404
    assert text.title not in reader.get("/").text


def test_the_game_goes_on_with_words_just_met_and_repeats_nothing_early(
    sentence, learner, monkeypatch
):
    def add(foreign, english):
        links = "0-0 1-1 2-2"
        return sentence.text.sentences.create(
            foreign=foreign, english=english, links=links, is_playable=True
        )

    strange = add("Eichhörnchen fürchten Gewitter", "squirrels fear thunderstorms")
    familiar = add("trinkt kalte Milch", "drinks cold milk")
    play.submit(play.start_hit(learner, sentence), 1, sentence.bitext.references())
    with monkeypatch.context() as patch:
        patch.setattr("lms.serving.rush.Rush.is_on", True)
        assert next_sentence(learner) == strange  # The next in the text.
    assert next_sentence(learner) == familiar
    play.start_hit(learner, familiar)
    assert next_sentence(learner) == strange


def test_a_word_stays_in_one_language_throughout_a_page(text, learner):
    sentences = list(text.sentences.all()[:12])
    languages = defaultdict(set)
    for sentence, kept in zip(
        sentences, plan_for(None, learner, sentences, 0.85).kept, strict=True
    ):
        for number, phrase in enumerate(sentence.bitext.phrases):
            words = " ".join(sentence.bitext.foreign[token] for token in phrase.boxes)
            languages[words.lower()].add(number in kept)
    assert {frozenset(each) for each in languages.values()} == {frozenset([0]), frozenset([1])}


def preview(client, text, **query):
    return client.get(f"/courses/german/texts/{text.pk}/preview/", query)


def test_a_preview_is_the_page_that_the_learner_gets_and_stores_none(text, learner, instructor):
    def words(**query):
        return re.findall(r'value="(\d+-\d+)"', preview(signed_in(instructor), text, **query).text)

    newcomer = learner.course.learners.create(external_id="l2", user=new_user("newcomer"))
    for sentence in text.sentences.all()[:4]:
        play.submit(play.start_hit(learner, sentence), 1, sentence.bitext.references())
    for_newcomer, for_learner = words(), words(learner="l1")
    assert not Reading.objects.exists()
    assert for_newcomer != for_learner
    assert for_newcomer == read(signed_in(newcomer.user), text)[1]
    assert for_learner == read(signed_in(learner.user), text)[1]


def test_only_teachers_preview_and_they_need_not_publish(text, reader, instructor, outsider):
    Text.objects.update(is_published=False)
    teacher = signed_in(instructor)
    assert "until you publish it" in preview(teacher, text, page="9" * 30).text
    assert preview(teacher, text, learner="\0").status_code == 404
    assert {preview(each, text).status_code for each in (reader, signed_in(outsider))} == {404}
    assert "Nothing to read" in preview(teacher, text.course.texts.create(title="Empty")).text


def test_a_larger_class_costs_a_preview_no_more_queries(text, learner, instructor):
    teacher, url = signed_in(instructor), f"/courses/german/texts/{text.pk}/preview/?learner=l1"
    teacher.get(url)
    few = count_queries(teacher, url)
    for number in range(3):
        learner.course.learners.create(external_id=f"new-{number}")
    assert count_queries(teacher, url) == few
