import pytest
from django.core.exceptions import ValidationError

from comprehension import play
from comprehension.models import Report, Sentence, Text
from comprehension.texts.importing import import_sentences
from tests.helpers import STORIES, count_queries, signed_in

COURSE = "/courses/german/"
API = "/api/v1/courses/german"


def save(teacher, sentence, **changes):
    form = {"edition": sentence.edition, **sentence.wording._asdict(), **changes}
    return teacher.post(sentence.get_absolute_url(), form)


def change(teacher, row, action, **form):
    return teacher.post(f"{row.get_absolute_url()}change/", {"do": action, **form}, follow=True)


def test_only_teachers_get_in(outsider, learner, sentence):
    pages = [f"{COURSE}texts/", f"{COURSE}texts/new/"]
    rows = [sentence.text.get_absolute_url(), sentence.get_absolute_url()]
    for client in map(signed_in, (outsider, learner.user)):
        assert {client.get(url).status_code for url in pages + rows} == {404}
        targets = [pages[1], *rows, *(f"{url}change/" for url in rows)]
        assert {client.post(url, {"do": "delete"}).status_code for url in targets} == {404}
    elsewhere = [url.replace("german", "french") for url in rows]
    assert {signed_in(outsider).get(url).status_code for url in elsewhere} == {404}


def test_queries_do_not_grow_with_the_course(teacher, course, learner, sentence):
    urls = [f"{COURSE}texts/", sentence.text.get_absolute_url(), sentence.get_absolute_url()]
    Report.objects.create(learner=learner, sentence=sentence)
    teacher.get(urls[1])  # The first request fills caches.
    before = [count_queries(teacher, url) for url in urls]
    import_sentences(course, STORIES[:30], "")
    Sentence.objects.filter(pk__lt=sentence.pk + 10).update(text=sentence.text)
    for token, each in enumerate(Sentence.objects.all()):
        Report.objects.create(learner=learner, sentence=each)
        Report.objects.create(learner=learner, sentence=sentence, token=token)
    assert [count_queries(teacher, url) for url in urls] == before


def test_links_follow_an_edited_translation(teacher, sentence):
    save(teacher, sentence, english="Anna gladly is drinking cold milk.")
    assert Sentence.objects.values_list("english", "links", "edition", "awaits_links").get() == (
        "Anna gladly is drinking cold milk .",
        "0-0 1-2 1-3 2-4 3-5 4-1 5-6",
        1,
        True,
    )


def test_a_rewritten_translation_is_linked_afresh(teacher, sentence):
    save(teacher, sentence, english="A chilled glass is what she likes best")
    assert Sentence.objects.get().awaits_links


def test_saving_what_the_page_showed_changes_nothing(teacher, sentence):
    Sentence.objects.update(english="Anna drinks cold milk, gladly .")
    form = teacher.get(sentence.get_absolute_url()).context["form"].initial
    teacher.post(sentence.get_absolute_url(), form)
    assert Sentence.objects.get().edition == 0


def test_a_double_click_saves_once_and_a_stale_tab_is_refused_with_its_words(teacher, sentence):
    for _ in range(2):
        assert save(teacher, sentence, english="Anna sips cold milk gladly.").status_code == 302
    reply = save(teacher, sentence, english="Anna gulps cold milk gladly.")
    assert (reply.status_code, "gulps" in reply.text) == (400, True)
    assert Sentence.objects.values_list("english", "edition").get()[1] == 1


@pytest.mark.parametrize(
    "bad",
    [
        {"links": "0-99"},
        {"links": "x"},
        {"english": "a " * 81},
        {"foreign": "\u200b"},
        {"edition": "x"},
    ],
)
def test_a_bad_edit_changes_nothing(teacher, sentence, bad):
    assert save(teacher, sentence, **bad).status_code == 400
    assert Sentence.objects.get().wording == sentence.wording


def test_play_fixes_the_foreign_side_and_forbids_deletion(teacher, learner, sentence):
    save(teacher, sentence, foreign="Anna trinkt warme Milch gern.")
    play.start_hit(learner)
    sentence = Sentence.objects.get()
    assert "are fixed" in save(teacher, sentence, foreign="Anna isst.").text
    following = Sentence.objects.create(text=sentence.text, foreign="Ja .")
    assert "cannot be joined" in change(teacher, sentence, "join", following=following.pk).text
    assert "are fixed" in save(teacher, sentence, foreign="Anna\nisst.", english="A\nB").text
    following.delete()
    assert "so it stays" in change(teacher, sentence, "delete").text
    assert "Withdraw it instead" in change(teacher, sentence.text, "delete").text
    assert Sentence.objects.get().foreign == "Anna trinkt warme Milch gern ."


def test_an_unplayed_text_can_be_renamed_and_deleted(teacher, sentence):
    url = sentence.text.get_absolute_url()
    assert teacher.post(url, {"title": "Milk", "target": 100}).status_code == 400
    teacher.post(url, {"title": "Milk", "target": 90})
    assert Text.objects.values_list("title", "target", "is_published").get() == ("Milk", 90, True)
    assert "has no sentences" in change(teacher, sentence, "delete").text
    assert "No texts yet" in change(teacher, sentence.text, "delete").text


def test_nothing_of_a_withdrawn_text_can_be_started(teacher, api, learner, sentence):
    hit = play.start_hit(learner)
    change(teacher, sentence.text, "withdraw")
    with pytest.raises(ValidationError, match="no sentences"):
        play.start_hit(learner)
    assert api.post(f"{API}/hits/", {"learner": "l1", "sentence": sentence.pk}).status_code == 400
    assert api.get(f"{API}/sentences/").json()["results"] == []
    change(teacher, sentence.text, "publish")
    assert play.start_hit(learner) == hit


def test_a_wrong_guess_is_offered_accepted_and_removed(teacher, learner, sentence):
    play.submit(play.start_hit(learner), 1, {1: "drinks", 4: "happily"})
    assert "Accept happily for gern, guessed by 1" in teacher.get(sentence.get_absolute_url()).text
    page = change(teacher, sentence, "accept", token=4, word="happily").text
    assert ("Stop accepting happily" in page, "Accept happily" in page) == (True, False)
    change(teacher, sentence, "remove", token=4, word="happily")
    assert Sentence.objects.get().synonyms == {}


@pytest.mark.parametrize(
    ("token", "word"), [(0, "Ann"), (4, "?"), (4, "a, b"), (10**30, "a"), (4, "\0")]
)
def test_a_bad_synonym_is_refused(teacher, course, sentence, token, word):
    assert "notice error" in change(teacher, sentence, "accept", token=token, word=word).text
    assert not course.synonyms.exists()


def test_reports_are_shown_until_settled_and_a_later_one_stays(teacher, learner, sentence):
    assert "have reported" not in teacher.get(COURSE).text
    seen = Report.objects.create(learner=learner, sentence=sentence, token=4, note="<i>happily")
    assert "have reported" in teacher.get(COURSE).text
    assert "&lt;i&gt;happily" in teacher.get(sentence.get_absolute_url()).text
    later = Report.objects.create(learner=learner, sentence=sentence, token=4)
    change(teacher, sentence, "settle", token=4, newest=seen.pk)
    assert Report.objects.get(settled_at=None) == later


def test_a_report_offers_its_guess_and_is_settled_when_its_answer_changes(
    teacher, learner, sentence
):
    play.submit(play.start_hit(learner), 1, {1: "sips", 4: "happily"})
    for token in (1, 2, 4, None):
        Report.objects.create(learner=learner, sentence=sentence, token=token)
    waiting = Report.objects.filter(settled_at=None).values_list("token", flat=True)
    assert "Accept “happily”" in teacher.get(sentence.get_absolute_url()).text
    assert "settles 1 report" in change(teacher, sentence, "accept", token=4, word="happily").text
    assert set(waiting.all()) == {1, 2, None}
    save(teacher, Sentence.objects.get(), english="Anna sips cold milk gladly.")
    assert set(waiting.all()) == {2}


def test_staff_who_only_read_are_offered_no_change(staff, teacher, sentence):
    for url in (sentence.get_absolute_url(), sentence.text.get_absolute_url()):
        assert 'role="none" disabled' in signed_in(staff).get(url).text
        assert 'role="none" disabled' not in teacher.get(url).text
