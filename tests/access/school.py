"""A course with a row of every kind that a URL can name. The learner owns the work."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta

from django.utils import timezone

from comprehension import play
from comprehension.reading import pages
from essays.models.writing import Upload as EssayUpload
from essays.writing.handing_in import Original, store_essay
from lms import jobs
from lms.lti.models.grades import Column
from lms.lti.models.launches import Context
from lms.lti.models.platforms import Platform
from lms.models import ModelFile, Predictor
from lms.models.imports import Upload, UploadedBytes
from lms.people.invitations import invite_class
from tests.releases import RELEASES, unpacked


def furnish(learner, classmate, instructor, sentence, assignment, folder):
    """Values for parameters, by the part of the path that comes before each."""
    course, due = learner.course, timezone.now() + timedelta(days=1)
    lend_models({"comprehension": course, "essays": assignment.scale}, folder)
    group = course.groups.create(name="7a")
    hit = play.start_hit(learner, sentence)
    submission = play.submit(hit, 1, dict.fromkeys(hit.macaronic().boxes, "house"))
    reading = pages.open_page(learner, sentence.text, 1, [sentence])

    assignment.is_written_here = True
    assignment.save()
    assignment.group_dates.create(group=group, due_at=due)
    assignment.extensions.create(learner=learner, due_at=due)
    file = Original("trip.txt", b"My trip.")
    essay, _ = store_essay(assignment, learner, "My trip.", original=file, by=None)
    other_essay, _ = store_essay(assignment, classmate, "Our trip.", by=None)
    unchecked = EssayUpload.objects.create(
        assignment=assignment, learner=learner, text="A trip.", file_name="a.txt", file=b"A trip."
    )
    upload = Upload.objects.create(course=course, user=instructor, kind="roster", name="class.csv")
    UploadedBytes.objects.create(upload=upload, data=b"name\nAda Example\n")
    invitation = invite_class(course, None, days=1, places=1)

    platform = Platform.objects.create(name="LMS", issuer="https://lms.test", client_id="1")
    deployment = platform.deployments.create(external_id="1")
    context = Context.objects.create(deployment=deployment, external_id="1", course=course)
    activity = {"kind": "essay", "activity_id": assignment.pk}
    link = context.links.create(external_id="1", line_item_url="https://lms.test/1", **activity)
    column = Column.objects.create(context=context, **activity)
    picker = context.pickers.create(
        user=instructor, accepts_links=True, accepts_multiple=True, accepts_line_items=True
    )
    return {
        **dict.fromkeys(["learners", "extensions"], learner.external_id),
        **dict.fromkeys(["groups", "group-dates"], group.pk),
        **dict.fromkeys(["texts", "read"], sentence.text_id),
        **dict.fromkeys(["hits", "play"], hit.pk),
        **dict.fromkeys(["assignments", "write"], assignment.slug),
        **dict.fromkeys(["roster", "files"], upload.pk),
        "courses": course.slug,
        "sentences": sentence.pk,
        "submissions": submission.pk,
        "readings": reading.pk,
        "strategies": "A",
        "scales": assignment.scale.slug,
        "essays": essay.pk,
        "swap": other_essay.pk,
        "uploads": unchecked.pk,
        "versions": 1,
        "marks": "csv",
        "invitations": invitation.pk,
        "join": invitation.token,
        "jobs": jobs.enqueue("train", course.predictors.get()).pk,
        "links": link.pk,
        "pickers": picker.pk,
        "grades": column.pk,
        "resend": column.grades.create(learner=learner).pk,
    }


def lend_models(subjects, folder):
    """Real versions, without the wait for training."""
    plain, as_json = (
        ("preset", "checksum", "format_version"),
        ("resources", "metrics", "findings"),
    )
    with closing(sqlite3.connect(unpacked(RELEASES[-1], folder))) as database:
        database.row_factory = sqlite3.Row
        rows = database.execute(
            "SELECT * FROM lms_predictor JOIN lms_modelversion v ON v.id = live_id "
            "JOIN lms_modelfile ON version_id = v.id"
        ).fetchall()
    for row in rows:
        predictor = Predictor.objects.of(subjects[row["kind"]], row["kind"])
        fields = {name: row[name] for name in plain} | {n: json.loads(row[n]) for n in as_json}
        predictor.live = predictor.versions.create(number=1, **fields)
        predictor.save()
        ModelFile.objects.create(version=predictor.live, data=row["data"])
