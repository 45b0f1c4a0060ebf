"""Classes whose results are set by the test, and forms filled in as a browser would."""

from bs4 import BeautifulSoup
from django.urls import reverse

from essays.apps import KIND
from essays.models import Essay, Score, StoredAppraisal
from lms.models import Learner, Predictor
from tests.essays.classroom import write


def address(name, assignment, *more, group=None):
    path = reverse(name, args=[assignment.course.slug, assignment.slug, *more])
    return f"{path}?group={group.pk}" if group else path


def new_version(scale, essays=20):
    predictor = Predictor.objects.of(scale, KIND)
    predictor.live = predictor.versions.create(
        number=predictor.versions.count() + 1,
        preset="full",
        format_version=3,
        resources={},
        metrics={"essays": essays, "rmse": 1.4},
        findings={},
    )
    predictor.save()
    return predictor.live


def score(essay, value, criteria=None):
    scale = essay.assignment.scale
    version = Predictor.objects.of(scale, KIND).live or new_version(scale)
    margin = (scale.maximum - scale.minimum) / 10
    low, high = value - margin, value + margin
    parts = {name: [part, part - margin, part + margin] for name, part in (criteria or {}).items()}
    Score(pk=essay.pk, version=version, value=value, low=low, high=high, criteria=parts).save()
    StoredAppraisal.objects.get_or_create(pk=essay.pk)
    return essay


def scored(assignment, value, mark=None, **learner):
    return score(write(assignment, "Hello.", mark, **learner), value)


def flag(essay):
    StoredAppraisal(pk=essay.pk, flags=["off-topic"]).save()
    return essay


def crowd(assignment, size):
    """A large class whose essays all have a score."""
    course, version = assignment.course, new_version(assignment.scale)
    first = course.learners.count()
    learners = Learner.objects.bulk_create(
        Learner(course=course, external_id=f"c{first + n}") for n in range(size)
    )
    essays = Essay.objects.bulk_create(
        Essay(assignment=assignment, learner=learner, text="Hello.") for learner in learners
    )
    Score.objects.bulk_create(Score(essay=e, version=version, value=e.pk % 20) for e in essays)
    return essays


def soup(reply):
    assert reply.status_code == 200
    return BeautifulSoup(reply.text, "html.parser")


def words(reply, selector="main"):
    return " ".join(soup(reply).select_one(selector).get_text(" ").split())


def fields(reply, selector):
    """What the form would send with every box ticked."""
    sent = {}
    for field in soup(reply).select(f"{selector} :is(input, textarea)"):
        value = field.text.strip() if field.name == "textarea" else field.get("value", "")
        sent.setdefault(field["name"], []).append(value)
    return sent
