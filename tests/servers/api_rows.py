"""A course with a row of every kind, so that generated requests get past 404 and 400."""

import re
from dataclasses import dataclass

from comprehension.models import Hit, Sentence, Submission
from comprehension.simulation import simulate
from comprehension.texts.importing import import_sentences
from lms.models import Job
from tests.essays.classroom import write
from tests.helpers import ESSAYS, STORIES, command

COURSE = "/api/v1/courses/german/"
DUE, LATER = "2026-03-09T16:00:00Z", "2026-03-12T16:00:00Z"


@dataclass
class Rows:
    in_paths: dict[str, object]  # By the segment before the parameter.
    in_bodies: dict[str, object]  # By field.
    exceptions: dict[str, dict[str, object]]  # By the end of an operation's name.

    def for_path(self, operation):
        found = re.findall(r"([\w-]+)/\{(\w+)\}", operation)
        values = self.in_paths | self._exceptions(operation)
        return {f"path.{name}": values[segment] for segment, name in found}

    def for_body(self, operation):
        return self.in_bodies | self._exceptions(operation)

    def _exceptions(self, operation):
        name = operation.replace("/api/v1/courses/{slug}/", "")
        return self.exceptions.get(name, {})


def seed(api, course, assignment):
    def send(method, path, **body):
        reply = getattr(api, method)(COURSE + path, body)
        assert reply.status_code < 300, reply.json()
        return reply.json()

    import_sentences(course, STORIES[:8], "Stories")
    text = course.texts.first()
    simulate(course, 4, 16, seed=1, report=lambda *_: None)
    marked = [write(assignment, row["text"], row.number("score")) for row in ESSAYS[:6]]
    unmarked = write(assignment, ESSAYS[6]["text"])
    command("train", "comprehension", "--course=german", "--preset=paper")
    command("train", "essays", "--scale=twenty", "--preset=paper")

    learner = send("post", "learners/", id="seeded", groups=["7a"])["id"]
    group, dated = course.groups.get().pk, f"assignments/{assignment.slug}/"
    send("patch", dated, due_at=DUE)
    send("put", f"{dated}extensions/{learner}/", due_at=LATER)
    send("put", f"{dated}group-dates/{group}/", due_at=LATER)
    send("post", f"{dated}release/", essays=[marked[0].pk])
    send("post", "assignments/", slug="unused", title="Unused", scale="twenty")
    hit = Hit.objects.get(pk=send("post", "hits/", learner=learner)["id"])
    page = send("post", "readings/", learner=learner, text=text.pk, target=50)
    word = next(span["word"] for spans in page["paragraphs"] for span in spans if span["word"])
    guesses = [{"token": token, "text": "house"} for token in hit.macaronic().boxes]
    import_sentences(course, STORIES[-2:], "Unplayed")
    unplayed = Sentence.objects.latest("pk")

    return Rows(
        in_paths={
            "courses": course.slug,
            "learners": learner,
            "extensions": learner,
            "groups": group,
            "group-dates": group,
            "jobs": Job.objects.filter(kind="train").first().pk,
            "versions": 1,
            "scales": assignment.scale.slug,
            "assignments": assignment.slug,
            "essays": marked[0].pk,
            "texts": text.pk,
            "sentences": hit.sentence_id,
            "hits": hit.pk,
            "submissions": Submission.objects.first().pk,
            "readings": page["reading"],
        },
        in_bodies={
            "learner": learner,
            "scale": assignment.scale.slug,
            "assignment": assignment.slug,
            "sentence": hit.sentence_id,
            "hit": hit.pk,
            "text": text.pk,
            "group": group,
            "word": word,
        },
        exceptions={
            "POST /api/v1/courses/": {"slug": "spanish"},
            "POST submissions/": {"guesses": guesses},
            "DELETE assignments/{assignment}/": {"assignments": "unused"},
            "DELETE texts/{id}/": {"texts": unplayed.text_id},
            "DELETE sentences/{id}/": {"sentences": unplayed.pk},
            "DELETE essays/{id}/": {"essays": unmarked.pk},
            "POST essays/{id}/versions/": {"essays": unmarked.pk},
            "POST assignments/{assignment}/withdraw/": {"essays": [marked[0].pk]},
        },
    )
