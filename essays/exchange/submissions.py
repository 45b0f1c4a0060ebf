"""Imports a zip of submissions. A job reads its files once, and the preview uses what it kept."""

from collections import defaultdict
from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from django.core.exceptions import ValidationError

from essays.apps import KIND
from essays.engine.size import why_too_long
from essays.exchange import archives
from essays.exchange.archives import MOODLE, Entry
from essays.exchange.importer import (
    AssignmentImporter,
    excerpt_of,
    gist,
    unless_anonymous,
)
from essays.exchange.registration import READ_JOB
from essays.models import validate_text
from essays.writing.adding import NewEssay, add_essays
from essays.writing.handing_in import Original, store_essay
from lms import jobs
from lms.imports.matching import question_if_left
from lms.imports.people import CANVAS, Person
from lms.imports.plans import Item, Matched, Plan, State, tally
from lms.models import Job, Predictor
from lms.models.imports import Upload, UploadedBytes

_JOINED = "all"


class Work(NamedTuple):
    """The files that make up one essay. None, while the teacher has yet to say which."""

    entries: list[Entry]
    offered: tuple[str, ...] = ()  # The gists of those that they have to choose from.

    @property
    def text(self) -> str:
        return "\n\n".join(entry.text for entry in self.entries)

    @property
    def is_late(self) -> bool:
        return any(entry.is_late for entry in self.entries)


class Submissions(AssignmentImporter[Work]):
    kind = "submissions"
    most_bytes = 200 * 2**20

    def start(self) -> None:
        entries = archives.entries_in(archives.open_zip(self.data, self.upload.name))
        if not any(entry.lms for entry in entries):
            raise ValidationError(
                f"No file in {self.upload} is named as Moodle or Canvas names submissions. "
                "Upload the zip as the LMS gave it."
            )
        predictor = Predictor.objects.of(self.assignment.scale, KIND)
        jobs.enqueue(READ_JOB, predictor, part=self.upload.pk, by=self.upload.user)

    def plan(self) -> Plan[Work]:
        plan: Plan[Work] = Plan()
        by_writer = defaultdict(list)
        for entry in map(Entry._make, self.upload.extracted or ()):
            if entry.problem:
                item = Item(f"file-{entry.position}", entry.path, Work([]), self._writer_of(entry))
                item.becomes(State.PROBLEM, entry.problem)
                plan.items.append(item)
            else:
                by_writer[entry.lms, entry.number].append(entry)
        plan.items += map(self._item, by_writer.values())
        self.identify(plan.items)
        for item in plan.items:
            if item.is_open:
                self._compare(item)
        return plan

    def reconsider(self, matched: Matched[Work]) -> None:
        for item, found in matched:
            question_if_left(found)
            self.question_if_anothers(found, gist(item.content.text))
            if found.is_stranger and not found.doubt:
                found.question(
                    "Nobody in the course has this name."
                    if found.person.name
                    else "It was handed in anonymously, and nobody has this number yet."
                )

    def apply(self, plan: Plan[Work]) -> str:
        archive = archives.open_zip(self.data, self.upload.name)
        settled = self.settle(plan)
        new = [(learner.pk, item.content) for item, learner in settled if item.state == State.ADD]
        essays = (NewEssay(pk, w.text, _original(archive, w), w.is_late) for pk, w in new)
        add_essays(self.assignment, essays, self.upload.user)
        learners = self.upload.course.learners.in_bulk()
        for item, learner in settled:
            if item.state == State.CHANGE:
                store_essay(
                    self.assignment,
                    learners[learner.pk],
                    item.content.text,
                    original=_original(archive, item.content),
                    is_late=item.content.is_late,
                    by=self.upload.user,
                )
        return tally(plan, "essay")

    def _writer_of(self, entry: Entry, essays: str = "") -> Person | None:
        """Giving these `essays` to someone of another name says nothing of the writer's next."""
        if not entry.lms:
            return None
        if entry.lms == MOODLE:
            name, number = unless_anonymous(entry.writer), self.participant(entry.number)
            return Person(name, number=number, context=essays)
        number = CANVAS, entry.number
        return Person(entry.writer, number=number, hints=(entry.number,), context=essays)

    def _item(self, entries: list[Entry]) -> Item[Work]:
        first = entries[0]
        by_gist = {gist(each.text): each for each in entries if each.text}
        distinct = list(by_gist.values()) or [first]
        writer = self._writer_of(first, " ".join(sorted(by_gist)))
        item = Item(f"{first.lms}-{first.number}", "", Work(distinct), writer)
        files = ", ".join(each.name for each in distinct)
        item.place = f"{first.lms.title()} {first.number}: {files}"
        if len(distinct) > 1:
            works = {str(each.position): Work([each]) for each in distinct}
            item.alternatives = {
                answer: f"{work.entries[0].name}: “{excerpt_of(work.text)}”"
                for answer, work in works.items()
            } | {_JOINED: "All of them, one after another"}
            works[_JOINED] = item.content
            undecided = Work([], tuple(gist(work.text) for work in works.values()))
            item.content = works.get(self.upload.answers.get(f"which-{item.key}"), undecided)
        else:
            item.excerpt = excerpt_of(item.content.text)
        return item

    def _compare(self, item: Item[Work]) -> None:
        work = item.content
        held = self.held.get(item.learner.pk) if item.learner else None
        item.basis = [entry.position for entry in work.entries], held and held.version
        if not work.entries:
            if held and not {held.gist, *held.earlier}.isdisjoint(work.offered):
                item.becomes(State.SAME, "One of these was imported before.")
            else:
                item.becomes(State.QUESTION, "They handed in several files.")
            return
        with item.checked():
            validate_text(work.text)
        if item.blocks:
            return
        late = " Handed in late." if work.is_late else ""
        if held is None:
            item.becomes(State.ADD, f"{'' if item.learner else 'A new learner.'}{late}".strip())
        elif gist(work.text) == held.gist:
            item.becomes(State.SAME, "They have this essay already.")
        elif gist(work.text) in held.earlier:
            item.becomes(State.SAME, "This is an earlier version. The newer one stays.")
        elif held.is_marked:
            item.becomes(State.PROBLEM, "Their essay has been marked, so this cannot replace it.")
        else:
            item.becomes(State.CHANGE, f"Replaces their essay, which is kept as a version.{late}")


def read_zip(job: Job, report: jobs.Report) -> Callable[[], None]:
    upload = Upload.objects.filter(pk=job.part)
    read: list[Entry] = []
    if content := UploadedBytes.objects.filter(pk=job.part).select_related("upload").first():
        archive = archives.open_zip(bytes(content.data), content.upload.name)
        entries = archives.entries_in(archive)
        for entry in archives.read_entries(archive, entries):
            if why := why_too_long(entry.text):  # Not kept, so that the preview stays quick.
                entry = entry._replace(text="", problem=why)
            read.append(entry)
            report("Reading the files", len(read) / len(entries))
            if not upload.exists():  # The teacher has cancelled it.
                break

    def store() -> None:
        upload.update(extracted=read)

    return store


def _original(archive: ZipFile, work: Work) -> Original:
    if len(work.entries) == 1:
        return Original(work.entries[0].name, archives.bytes_of(archive, work.entries[0]))
    together = BytesIO()
    with ZipFile(together, "w") as joined:
        for number, entry in enumerate(work.entries, 1):
            joined.writestr(f"{number} {entry.name}", archives.bytes_of(archive, entry))
    return Original("files.zip", together.getvalue())
