import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from comprehension.models import Sentence, Text
from comprehension.texts import preparing
from lms import jobs
from lms.models import Job
from tests.helpers import command

NEW = "/courses/german/texts/new/"
TABLE = f"{NEW}?as=table"
STORY = {
    "title": "The dog",
    "foreign": "Der Hund schläft. Er ist müde.\n\nAnna trinkt Milch.",
    "english": "The dog sleeps. He is tired.\n\nAnna drinks milk.",
}

pytestmark = pytest.mark.usefixtures("aligner")


def work():
    for job in Job.objects.filter(kind="link words", state="queued"):
        jobs.run(job.pk)


def stored(*fields):
    return list(Sentence.objects.values_list(*fields, flat=len(fields) == 1))


def change(teacher, action):
    return teacher.post(
        f"{Text.objects.get().get_absolute_url()}change/", {"do": action}, follow=True
    )


def retype(teacher, sentence, english):
    form = {"edition": sentence.edition, "foreign": sentence.foreign, "english": english}
    assert teacher.post(sentence.get_absolute_url(), form).status_code == 302


def test_two_texts_are_split_linked_reviewed_and_published(teacher, course):
    assert "waiting to start" in teacher.post(NEW, STORY, follow=True).text
    assert "still being linked" in change(teacher, "publish").text
    work()
    assert stored("foreign", "links", "starts_paragraph", "doubt") == [
        ("Der Hund schläft .", "0-0 1-1 2-2 3-3", True, ""),
        ("Er ist müde .", "0-0 1-1 2-2 3-3", False, ""),
        ("Anna trinkt Milch .", "0-0 1-1 2-2 3-3", True, ""),
    ]
    assert not Sentence.objects.playable_in(course)
    change(teacher, "publish")
    assert Sentence.objects.playable_in(course).count() == 3


def test_the_same_text_is_not_added_twice_even_as_a_file(teacher):
    teacher.post(NEW, STORY)
    file = SimpleUploadedFile("dog.txt", STORY["foreign"].encode("cp1252"))
    assert "Already in this course" in teacher.post(NEW, {"foreign_file": file}, follow=True).text
    assert (Text.objects.count(), Sentence.objects.count()) == (1, 3)


def test_cells_pasted_from_a_spreadsheet_need_no_header(teacher):
    teacher.post(TABLE, {"table": '"Ja", sagt er.\t"Yes", he says.\r\n\r\nNein.\t\r\n'})
    assert stored("foreign", "english") == [
        ('" Ja " , sagt er .', '" Yes " , he says .'),
        ("Nein .", ""),
    ]


def test_a_table_brings_its_own_titles_and_links(teacher):
    rows = (
        "title,German,Translation,links\nA,ein Haus,a house,1-1\nB,Es regnet. Ja.,It rains. Yes.,\n"
    )
    teacher.post(TABLE, {"table_file": SimpleUploadedFile("t.csv", rows.encode())})
    work()
    assert stored("text__title", "english", "links") == [
        ("A", "a house", "1-1"),
        ("B", "It rains .", "0-0 1-1 2-2"),
        ("B", "Yes .", "0-0 1-1"),
    ]


@pytest.mark.parametrize(
    ("header", "flagged"),
    [("Deutsch;Englisch\n", []), ("Satz;English\n", []), ("", []), ("Satz;Sinn\n", ["header"])],
)
@pytest.mark.parametrize("is_pasted", [True, False])
def test_two_columns_are_taken_whatever_heads_them(teacher, header, flagged, is_pasted):
    rows = f"{header}Ja, gut.;Yes, fine.\nNein.;No.\n"
    file = SimpleUploadedFile("t.csv", rows.encode())
    teacher.post(TABLE, {"table": rows.replace(";", "\t")} if is_pasted else {"table_file": file})
    assert stored("doubt") == [*flagged, "", ""]
    assert stored("foreign", "english")[-2:] == [("Ja , gut .", "Yes , fine ."), ("Nein .", "No .")]


def test_one_known_heading_tells_which_column_is_which(teacher):
    teacher.post(TABLE, {"table": "Englisch\tSatz\nNo.\tNein."})
    assert stored("foreign", "english") == [("Nein .", "No .")]


def test_added_words_are_linked_and_the_teachers_links_stay(teacher):
    teacher.post(TABLE, {"table": "Wir gingen ca. zwei Stunden.\tWe walked for approx."})
    for english, links in [
        ("We walked for approx.", "0-1 1-0 2-3"),
        ("We walked for about two", "0-1 1-0 2-3"),
        ("We walked for about two hours.", "0-1 1-0 2-3 2-4"),
    ]:
        sentence = Sentence.objects.get()
        form = {"edition": sentence.edition, "foreign": sentence.foreign, "english": english}
        teacher.post(sentence.get_absolute_url(), form | {"links": links})
    work()
    assert stored("links", "added_tokens") == [("0-1 1-0 2-3 3-4 4-5", [])]


def test_a_wrong_break_is_mended_by_joining_and_splitting(teacher):
    rows = "Es regnet.\tIt rains we\nWir essen.\teat.\nEr schläft.\tHe sleeps."
    teacher.post(TABLE, {"table": rows})
    work()
    first, second, _ = Sentence.objects.all()
    url = first.get_absolute_url()
    for _ in range(2):
        teacher.post(f"{url}change/", {"do": "join", "following": second.pk})
    assert stored("english") == ["It rains we eat .", "He sleeps ."]
    form = {"edition": Sentence.objects.first().edition, "foreign": "Es regnet.\r\nWir essen."}
    assert "same number of lines" in teacher.post(url, form | {"english": "It rains."}).text
    for _ in range(2):
        assert teacher.post(url, form | {"english": "It rains.\r\nWe eat."}).status_code == 302
    work()
    assert stored("english", "links") == [
        (english, "0-0 1-1 2-2") for english in ("It rains .", "We eat .", "He sleeps .")
    ]


def test_a_long_sentence_is_cut_and_a_wrong_one_is_marked(teacher):
    long = "\t".join(
        ", ".join([part] * 20) for part in ("der Hund schläft hier", "the dog sleeps here")
    )
    teacher.post(TABLE, {"table": f"{long}\nDer Hund schläft im Garten.\tWe bought two tickets."})
    work()
    assert stored("doubt") == ["cut", "cut", "unlike"]
    assert " ".join(stored("foreign")[:2]).count("Hund") == 20
    assert "To check (3)" in teacher.get(Text.objects.get().get_absolute_url()).text
    assert "To check (0)" in change(teacher, "checked").text


@pytest.mark.parametrize(
    ("url", "form", "message"),
    [
        (NEW, {}, "Paste the text"),
        (NEW, {"foreign": "..."}, "has no words"),
        (NEW, {"foreign": "a\0b"}, "Null characters"),
        (NEW, {"foreign": "a" * 1001}, "too long to be a word"),
        (NEW, {"foreign": "Ja!\n" * 2001}, "at most 2,000 sentences"),
        (NEW, {"foreign": "ja " * 100_001}, "at most 300,000 characters"),
        (NEW, {"foreign": "Ja", "english": "yes " * 200}, "Far more English"),
        (NEW, {"foreign_file": SimpleUploadedFile("a.docx", b"no")}, "cannot be read"),
        (NEW, {"foreign": "Ja", "foreign_file": SimpleUploadedFile("a.txt", b"Ja")}, "not both"),
        (TABLE, {"table": " "}, "Paste the table"),
        (TABLE, {"table": "1;ja, gut;yes\n2;nein;no"}, "no column named"),
        (TABLE, {"table": "foreign,english"}, "no rows below"),
        (TABLE, {"table": "ja\tyes\n\tno"}, "line 2"),
        (TABLE, {"table": "foreign,english,links\nja,yes,0-0\nnein,no,0-4"}, "line 3"),
    ],
)
def test_bad_input_is_explained_and_adds_nothing(teacher, url, form, message):
    reply = teacher.post(url, form)
    assert (reply.status_code, message in reply.text, Text.objects.count()) == (400, True, 0)


def test_a_model_drafts_the_translation_and_it_stays_marked_until_saved(teacher, monkeypatch):
    monkeypatch.setenv("LINGAUGE_TRANSLATOR", "google/flan-t5-small")
    teacher.post(NEW, {"foreign": "Das Haus ist sehr groß."})
    work()
    sentence = Sentence.objects.get()
    assert ("house" in sentence.english, sentence.is_playable) == (True, True)
    assert "Drafted by a model" in teacher.get(sentence.text.get_absolute_url()).text
    retype(teacher, sentence, sentence.english)
    assert stored("doubt") == [""]


def test_without_the_model_the_teacher_is_told_and_can_type(teacher, monkeypatch, tmp_path):
    monkeypatch.setenv("LINGAUGE_TRANSLATOR", str(tmp_path))
    teacher.post(NEW, {"foreign": "Der Hund schläft."})
    work()
    page = change(teacher, "publish").text
    assert all(words in page for words in ("is not available", "at least one sentence"))
    retype(teacher, Sentence.objects.get(), "The dog sleeps.")
    work()
    assert stored("links") == ["0-0 1-1 2-2 3-3"]
    assert "is not available" not in change(teacher, "publish").text


def test_one_blank_cell_is_no_failure_and_publishing_asks(teacher, monkeypatch, tmp_path):
    monkeypatch.setenv("LINGAUGE_TRANSLATOR", str(tmp_path))
    teacher.post(TABLE, {"table": "Es regnet.\tIt rains.\nNein.\t"})
    work()
    page = teacher.get(Text.objects.get().get_absolute_url()).text
    assert all(words in page for words in ("words are linked", "1 sentence needs a translation"))
    assert not any(words in page for words in ("failed", "LINGAUGE_TRANSLATOR"))
    assert "LINGAUGE_TRANSLATOR" in Job.objects.get(kind="link words").error
    assert "1 sentence has no translation" in change(teacher, "publish").text
    assert not Text.objects.get().is_published
    change(teacher, "publish anyway")
    assert Text.objects.get().is_published


def test_an_untranslated_text_gives_way_to_itself_with_a_translation(teacher):
    teacher.post(NEW, {"foreign": STORY["foreign"], "title": "Kept"})
    teacher.post(NEW, STORY | {"title": ""})
    work()
    assert stored("text__title", "is_playable") == [("Kept", True)] * 3


def test_a_failed_job_can_be_tried_again(teacher, monkeypatch):
    teacher.post(NEW, STORY)
    with monkeypatch.context() as patch:
        patch.setattr(preparing, "link_pairs", lambda pairs: 1 / 0)
        work()
    assert "Try again" in teacher.get(Text.objects.get().get_absolute_url()).text
    change(teacher, "link")
    work()
    assert all(stored("is_playable"))


def test_an_edit_made_while_the_job_runs_stands(teacher):
    teacher.post(NEW, STORY)
    store = preparing.prepare(Job.objects.get(), lambda *progress: None)
    first = Sentence.objects.first()
    form = {"edition": 0, "foreign": first.foreign, "english": first.english, "links": "1-1"}
    teacher.post(first.get_absolute_url(), form)
    retype(teacher, Sentence.objects.last(), "Anna is drinking milk.")
    store()
    assert stored("links") == ["1-1", "0-0 1-1 2-2 3-3", ""]
    work()
    assert stored("english", "is_playable")[2] == ("Anna is drinking milk .", True)


def test_an_imported_text_is_published_and_can_be_linked_from_its_page(teacher, course, table):
    command("import_texts", table("foreign,english\nein Haus,a house\n"), "--course", "german")
    assert "Link the words" in teacher.get(Text.objects.get().get_absolute_url()).text
    change(teacher, "link")
    work()
    assert Sentence.objects.playable_in(course).get().links == "0-0 1-1"
