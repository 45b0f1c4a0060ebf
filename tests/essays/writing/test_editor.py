import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from essays.marking.marks import set_mark
from essays.models import Essay, Release
from essays.models.writing import Draft, Upload
from essays.writing import drafts
from essays.writing.scheduling import set_extension
from tests.documents import docx
from tests.essays.classroom import write
from tests.essays.writing.pages import WRITE, Tab, change, days
from tests.helpers import new_user, signed_in


def test_a_draft_is_saved_and_counted_as_the_essay_will_be(tab, assignment):
    change(assignment, min_words=10)
    text = "\nIt’s a well-known café — in 2020 ... ça va?"
    assert tab.autosave(text).json()["length"] == "8 words, 2 to go"
    assert f">\n{text}</textarea>" in tab.open().text
    assert "Draft, not handed in" in tab.client.get("/").text
    tab.press("hand_in", text)
    assert (Essay.objects.get().word_count, Draft.objects.count()) == (8, 0)


def test_a_double_click_hands_in_once(tab):
    twin = Tab(tab.client)
    for each in (tab, twin):
        assert "Your essay is handed in" in each.press("hand_in", "My trip.\r\n").text
    assert (Essay.objects.get().version, Draft.objects.count()) == (1, 0)


def test_an_essay_is_handed_in_again_until_it_is_marked(tab, assignment):
    write(assignment, "A classmate's essay.", 11)
    tab.press("hand_in", "First try.")
    assert "First try." in tab.press("hand_in", "Second try.").text
    set_mark(essay := assignment.essays.latest("pk"), 17, by=None)
    page = tab.press("hand_in", "Third try.")
    assert ("being marked" in page.text, "Third try." in page.text) == (True, True)
    assert "essays/marking/released_mark.html" not in [each.name for each in page.templates]
    assert assignment.essays.latest("pk").text == "Second try."
    Release.objects.create(essay=essay, value=17)
    assert "essays/marking/released_mark.html" in [each.name for each in tab.open().templates]


@pytest.mark.parametrize(
    ("fields", "text", "problem"),
    [
        ({"due_at": days(-1), "accepts_late": False}, "My trip.", "due date has passed"),
        ({"opens_at": days(1)}, "My trip.", "not open yet"),
        ({}, "word " * 11_000, "at most 50,000 characters"),
        ({}, "word " * 41_000, "at most 200,000 characters"),
        ({}, "?!", "no words"),
    ],
    ids=["closed", "early", "long", "too long for a draft", "wordless"],
)
def test_a_refused_hand_in_keeps_the_text(tab, assignment, fields, text, problem):
    change(assignment, **fields)
    page = tab.press("hand_in", text).text
    assert (problem in page, text in page, Essay.objects.count()) == (True, True, 0)


def test_an_extension_reopens_a_closed_essay(tab, assignment, learner):
    change(assignment, due_at=days(-1), accepts_late=False)
    set_extension(assignment, learner, days(1))
    assert "with your extension" in tab.press("hand_in", "My\0 trip.").text
    assert list(Essay.objects.values_list("text", "is_late")) == [("My trip.", False)]


def test_a_learner_sees_only_what_is_set_for_them(tab, assignment, outsider):
    assert signed_in(outsider).get(WRITE).status_code == 404
    change(assignment, opens_at=days(1))
    assert assignment.prompt not in tab.open().text
    change(assignment, is_written_here=False)
    assert tab.client.get(WRITE).status_code == 404
    assert assignment.title not in tab.client.get("/").text


def test_a_stale_tab_overwrites_nothing_and_the_learner_chooses(tab):
    stale = Tab(tab.client)
    tab.autosave("Newer text.")
    for text in ("Stale", "Stale text"):
        assert stale.autosave(text).json()["aside"]
    assert "Both texts are kept" in stale.press("hand_in", "Stale text.").text
    assert (stale.text, Essay.objects.count()) == ("Newer text.", 0)
    stale.press("use", stale.text, Draft.objects.get(is_set_aside=True).pk)
    other = Draft.objects.get(is_set_aside=True)
    assert (stale.text, other.text) == ("Stale text.", "Newer text.")
    stale.press("discard", stale.text, other.pk)
    assert Draft.objects.get().text == "Stale text."


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=8))
def test_text_is_replaced_only_by_a_tab_that_has_seen_it(assignment, learner, moves):
    with transaction.atomic():
        tabs, unreplaced = [("", drafts.Saved(drafts.digest("")))] * 3, set()
        for step, (number, reloads) in enumerate(moves):
            seen, saved = tabs[number]
            if reloads:
                seen = drafts.current_text(assignment, learner)
                saved = drafts.Saved(drafts.digest(seen))
            text = f"Text {step}"
            tabs[number] = text, drafts.save_draft(assignment, learner, text, *saved)
            unreplaced = unreplaced - {seen} | {text}
        assert set(Draft.objects.values_list("text", flat=True)) == unreplaced
        transaction.set_rollback(True)


def test_text_is_handed_back_when_its_writer_is_no_longer_signed_in(tab, course):
    classmate = course.learners.create(external_id="l2", user=new_user("classmate"))
    for switch in (tab.client.logout, lambda: tab.client.force_login(classmate.user)):
        switch()
        assert tab.autosave("My own words.").status_code == 403
        assert "My own words.</textarea>" in tab.press("hand_in", "My own words.").text
    assert (Draft.objects.count(), Essay.objects.count()) == (0, 0)


def test_an_upload_is_checked_before_it_is_handed_in(tab, course):
    data = docx("My <b>trip</b>.")
    page = tab.upload("trip.docx", data)
    url = page.request["PATH_INFO"]
    assert ("My &lt;b&gt;trip" in page.text, Essay.objects.count()) == (True, 0)
    classmate = signed_in(course.learners.create(external_id="l2", user=new_user("l2")).user)
    assert "trip" not in classmate.post(url, {"hand_in": ""}, follow=True).text
    tab.autosave("Typed meanwhile.")
    for _ in range(2):
        page = tab.client.post(url, {"hand_in": ""}, follow=True)
    assert (page.context["text"], "Typed meanwhile." in page.text) == ("My <b>trip</b>.", True)
    assert tab.client.get(f"{WRITE}versions/1/file/").getvalue() == data
    assert classmate.get(f"{WRITE}versions/1/file/").status_code == 404
    assert (Essay.objects.get().version, Upload.objects.count()) == (1, 0)


def test_an_upload_can_be_refused_corrected_or_too_late(tab, assignment):
    assert "“trip.pages” cannot be read" in tab.upload("trip.pages", b"x").text
    url = tab.upload("trip.txt", b"My trip.").request["PATH_INFO"]
    assert tab.client.post(url, {"edit": ""}, follow=True).context["text"] == "My trip."
    url = tab.upload("trip.txt", b"My long trip.").request["PATH_INFO"]
    change(assignment, due_at=days(-1), accepts_late=False)
    assert "My long trip." in tab.client.post(url, {"hand_in": ""}, follow=True).text
    assert not Essay.objects.exists()


def test_nonsense_in_the_hidden_fields_loses_nothing(tab):
    tab.press("use", "My trip.", 10**30, aside="x")
    tab.press("discard", "Another.", 10**30, base="\0", aside=10**30)
    assert set(Draft.objects.values_list("text", flat=True)) == {"My trip.", "Another."}


@pytest.mark.parametrize(("count", "is_doubted"), [(0, False), (2, True), (3, False), (5, True)])
def test_the_editor_is_told_of_a_length_outside_the_limits(tab, assignment, count, is_doubted):
    change(assignment, min_words=3, max_words=4)
    doubt = f"The task asks for 3 to 4 words, and your essay has {count}."
    assert tab.autosave("word " * count).json()["doubt"] == (doubt if is_doubted else "")
