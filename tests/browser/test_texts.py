import pytest

from comprehension import play
from comprehension.engine.linking import Linked
from comprehension.models import Hit, Report, Sentence
from lms import jobs
from lms.models import Job
from tests.browser.inspection import inspect

pytestmark = pytest.mark.servers

GERMAN = """Anna hat den alten Apfelbaum gesehen. Am Samstag fährt sie mit ihrem kleinen Bruder in \
die Stadt, weil sie dort ein Geschenk für die Großmutter kaufen möchte.

Der Zug ist voll, und niemand findet einen Platz am Fenster. Warum ist der Bruder so müde?"""
ENGLISH = """Anna has seen the old apple tree. On Saturday she goes into town with her little \
brother, because she wants to buy a present for their grandmother there.

The train is full. Nobody finds a seat by the window. Why is the brother so tired?"""


@pytest.fixture(autouse=True)
def planted_links(monkeypatch):
    """In place of the encoder, which other tests run. Only the first sentence gets them all."""

    def link_pairs(pairs):
        first = [(0, 0), (1, 1), (2, 3), (3, 4), (4, 5), (4, 6), (5, 2), (6, 7)]
        for foreign, _ in pairs:
            is_doubtful = foreign[0] == "Warum"
            yield Linked(first if foreign[0] == "Anna" else first[:2], 0 if is_doubtful else 1)

    monkeypatch.setattr("comprehension.texts.preparing.link_pairs", link_pairs)


def work(kind):
    jobs.run(Job.objects.get(kind=kind, state="queued").pk)


def test_a_teacher_adds_corrects_and_publishes_a_text(visit, instructor, learner):
    from playwright.sync_api import expect

    page = visit(instructor, "/courses/german/texts/")
    page.get_by_role("link", name="Add a text").click()
    page.get_by_label("Title").fill("Ein Geschenk")
    page.get_by_label("German text").fill(GERMAN)
    file = {"name": "english.txt", "mimeType": "text/plain", "buffer": ENGLISH.encode()}
    page.get_by_label("Or upload the translation").set_input_files(file)
    inspect(page, "text-new")
    page.get_by_role("button", name="Add the text").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    work("link words")
    expect(page.get_by_role("button", name="Publish")).to_be_enabled()
    inspect(page, "text")

    page.get_by_role("link", name="Edit sentence 1").click()
    page.get_by_role("button", name="Apfelbaum apple tree").click()
    page.get_by_role("button", name="apple", exact=True).click()
    expect(page.get_by_role("button", name="Apfelbaum tree")).to_be_visible()
    for key in ("ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight", "Space"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Save and go on").click()
    expect(page.get_by_role("heading", name="Sentence 2 of 4")).to_be_visible()
    sentence = Sentence.objects.first()
    assert sentence.bitext.references().items() >= {(3, "old apple"), (4, "tree")}
    page.get_by_role("link", name="Next", exact=True).click()
    inspect(page, "sentence-unplayed")
    page.get_by_role("button", name="Join with the next").click()
    expect(page.get_by_role("heading", name="Sentence 3 of 3")).to_be_visible()
    for box, start in (("#id_foreign", " Warum"), ("#id_english", " Why")):
        page.fill(box, page.input_value(box).replace(start, f"\n{start}"))
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("heading", name="Sentence 3 of 4")).to_be_visible()
    page.get_by_role("link", name="← Ein Geschenk").click()
    work("link words")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("still to be checked")).to_be_visible()
    inspect(page, "text-publishing")
    page.get_by_role("button", name="Publish anyway").click()
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()

    play.submit(
        play.start_hit(learner, Sentence.objects.first()), 1, {1: "has", 2: "the", 5: "spotted"}
    )
    Report.objects.create(learner=learner, sentence=sentence, token=5, note="Is spotted wrong?")
    page.get_by_role("link", name="Texts").first.click()
    inspect(page, "texts")
    page.goto("/courses/german/")
    page.locator("#reports").get_by_role("link").click()
    inspect(page, "sentence")
    page.get_by_role("button", name="Accept “spotted”").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    work("rescore guesses")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    assert Hit.objects.get().points == 30
    expect(page.locator("#reports")).to_be_hidden()
