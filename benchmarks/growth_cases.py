"""What `benchmarks.growth` measures. Each function makes its input, and returns the work."""

import csv
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import StringIO
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from benchmarks.essay_jobs import new_class
from benchmarks.texts import sample_stories
from comprehension.texts import shelf, sources
from essays.engine.analysis import analyse
from essays.engine.appraisal import Script, appraise
from essays.engine.gaming.padding import trim
from essays.engine.probing.anchors import anchors
from essays.exchange.past_essays import PastEssays
from essays.exchange.registration import READ_JOB
from essays.exchange.submissions import Submissions
from lms import jobs
from lms.documents import extract_text
from lms.imports import uploads
from lms.imports.plans import Importer
from lms.imports.rosters import Roster
from lms.models import Job
from lms.tables import parse_table
from tests.documents import docx, pdf
from tests.lms.imports.files import workbook, zipped

Work = Callable[[], object]
_ESSAYS = [essay for essay in anchors() if 100 <= len(essay.text.split()) <= 350]
_serial = count()


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(output := StringIO()).writerows(rows)
    return output.getvalue().encode()


def _marked(size: int) -> list[list[object]]:
    essays = enumerate(islice(cycle(_ESSAYS), size))
    rows: list[list[object]] = [[f"s{n}", f"{e.text} {n}.", round(e.level)] for n, e in essays]
    return [["id", "text", "score"], *rows]


def _prose(characters: int) -> str:
    prose = "\n\n".join(essay.text for essay in _ESSAYS)[:characters]
    return prose.encode("cp1252", "ignore").decode("cp1252")


def _pairs(size: int) -> list[tuple[str, str]]:
    stories = enumerate(islice(cycle(sample_stories()), size))
    return [(f"{n} {row['foreign']}", f"{n} {row['english']}") for n, row in stories]


def document(name: str, make: Callable[..., bytes], size: int) -> Work:
    return partial(extract_text, make(*_prose(size).split("\n\n")), name)


def table(make: Callable[..., bytes], size: int) -> Work:
    return partial(parse_table, make(_marked(size)), "table", ["text"])


def _importing(importer: type[Importer[Any]], data: bytes, class_size: int) -> Work:
    """The upload, any reading by a worker, the preview's plan, and the import."""
    assignment, _ = new_class(f"class-{next(_serial)}", class_size, (0, 6))
    user = User.objects.create(username=assignment.slug)

    def work() -> None:
        file = SimpleUploadedFile("file", data)
        upload = uploads.receive(importer, assignment.course, user, file, assignment.pk)
        for job in Job.objects.filter(kind=READ_JOB, part=upload.pk):
            jobs.run(job.pk)
        upload.refresh_from_db()
        uploads.apply(upload, importer, importer(upload).plan().fingerprint)

    return work


def roster(size: int) -> Work:
    """Half of them are in the class already, and gain an email and a group."""
    rows = [[n, n, f"{n}@example.org", f"Group {n // 25}"] for n in range(size)]
    return _importing(Roster, _csv([["Name", "ID", "Email", "Group"], *rows]), size // 2)


def marked_essays(size: int) -> Work:
    return _importing(PastEssays, _csv(_marked(size)), 0)


def submissions(size: int) -> Work:
    texts = enumerate(str(text) for _, text, _ in _marked(size)[1:])
    files = {f"{n}_{n}_assignsubmission_file/essay.docx": docx(text) for n, text in texts}
    return _importing(Submissions, zipped(files), size)


def text(size: int) -> Work:
    foreign, english = map("\n\n".join, zip(*_pairs(size), strict=True))
    course = new_class(f"class-{next(_serial)}", 0, (0, 1))[0].course
    return lambda: shelf.add(course, "A text", sources.from_texts(foreign, english, "de"))


def essay(size: int) -> Work:
    prose = _prose(size)

    def work() -> None:
        [analysis] = analyse([(trimmed := trim(prose)).text])
        appraise([Script(trimmed, analysis, None)], None, [])

    return work


def _command(name: str, rows: Iterable[Sequence[object]], *options: str) -> Work:
    for cache in ("analyses", "links"):
        shutil.rmtree(settings.LINGAUGE_HOME / cache, ignore_errors=True)
    path = Path(settings.LINGAUGE_HOME, "table.csv")
    path.write_bytes(_csv(rows))
    arguments = [each.format(path) for each in ("{}", *options)]
    return partial(call_command, name, *arguments, stdout=StringIO(), stderr=StringIO())


def ranking(size: int) -> Work:
    return _command("rank_essays", _marked(size), "--train", "{}")


def aligning(size: int) -> Work:
    return _command("align_texts", [("foreign", "english"), *_pairs(size)])


def predicting(size: int) -> Work:
    words = [
        (row["foreign"].split()[int(i)], row["english"].split()[int(j)])
        for row in sample_stories()
        for i, j in (link.split("-") for link in row["links"].split())
    ]
    words, random = [pair for pair in words if "".join(pair).isalpha()], Random(size)
    rows = [
        (f"s{n // 20}", foreign, english, random.choice([english, random.choice(words)[1]]))
        for n, (foreign, english) in enumerate(random.choices(words, k=size))
    ]
    header = "learner", "foreign", "reference", "guess"
    return _command("predict_guesses", [header, *rows], "--train", "{}")


def _html(*paragraphs: str) -> bytes:
    return "<p>".join(paragraphs).encode()


CASES: list[tuple[str, int, str, Callable[[int], Work]]] = [
    ("Reading Word", 5_000, "characters", partial(document, "a.docx", docx)),
    ("Reading a PDF", 5_000, "characters", partial(document, "a.pdf", pdf)),
    ("Reading HTML", 5_000, "characters", partial(document, "a.html", _html)),
    ("Reading CSV", 200, "essays", partial(table, _csv)),
    ("Reading a workbook", 200, "essays", partial(table, lambda rows: workbook(Sheet=rows))),
    ("Importing a class list", 500, "learners", roster),
    ("Importing marked essays", 200, "essays", marked_essays),
    ("Importing a zip", 100, "Word files", submissions),
    ("Splitting, pairing and storing a text", 150, "sentences", text),
    ("Analysing one essay", 5_000, "characters", essay),
    ("`rank_essays --train`", 15, "essays", ranking),
    ("`align_texts`", 50, "sentences", aligning),
    ("`predict_guesses`", 200, "guesses", predicting),
]
