"""Play for the tests of the dashboards, on the sentence "Anna trinkt kalte Milch gern"."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from comprehension import play
from comprehension.apps import KIND
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.stored import FORMAT_VERSION, to_stored
from comprehension.insights.tallies import recount
from comprehension.models import Submission
from comprehension.models.insights import DayTally
from lms import model_files
from lms.model_files import StoredModel
from lms.models import ModelFile, Predictor

TOKENS = {"trinkt": 1, "kalte": 2, "milch": 3, "gern": 4}
RIGHT = {"trinkt": "drinks", "kalte": "cold", "milch": "milk", "gern": "gladly"}


def play_through(learner, sentence, **first_tries):
    """A whole HIT. Every guess is right but those given."""
    hit, typed = play.start_hit(learner, sentence), RIGHT | first_tries
    play.submit(hit, 1, {TOKENS[word]: text for word, text in typed.items()})
    while hit.next_round:
        right = {box: sentence.bitext.reference(box) for box in hit.macaronic().boxes}
        play.submit(hit, hit.next_round, right)
    return hit


def let_days_pass(learner, days):
    played = Submission.objects.filter(hit__learner=learner)
    played.update(created_at=F("created_at") - timedelta(days=days))
    recount([learner.pk])


def enrol(course, count, prefix="c"):
    return [course.learners.create(external_id=f"{prefix}{number}") for number in range(count)]


def tally(learner, right, tries=100, days_ago=0, rounds=50):
    day = timezone.localdate() - timedelta(days=days_ago)
    DayTally.objects.create(
        learner=learner, day=day, rounds=rounds, sentences=tries // 5, tries=tries, right=right
    )


def plant(course, findings):
    """A live version with these findings, in place of training."""
    predictor = Predictor.objects.of(course, KIND)
    stored = StoredModel(*to_stored(ComprehensionModel.untrained()))
    data = model_files.pack(stored)
    predictor.live = predictor.versions.create(
        number=1,
        preset="full",
        format_version=FORMAT_VERSION,
        checksum=model_files.checksum(data),
        resources={},
        metrics={},
        findings=findings,
    )
    ModelFile.objects.create(version=predictor.live, data=data)
    predictor.save()
