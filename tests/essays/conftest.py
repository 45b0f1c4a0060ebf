import pytest

from essays.models import Assignment, Scale
from tests.essays.classroom import CRITERIA, LEVELS, write
from tests.helpers import ESSAYS


@pytest.fixture
def marked(assignment):
    return [write(assignment, row["text"], row.number("score")) for row in ESSAYS[:14]]


@pytest.fixture
def levelled(course):
    """An assignment on CEFR levels, with two criteria."""
    scale = Scale(slug="cefr", title="CEFR", labels=LEVELS, criteria=CRITERIA)
    scale.full_clean()
    scale.save()
    scale.courses.add(course)
    return Assignment.objects.create(course=course, slug="levels", title="Levels", scale=scale)


@pytest.fixture
def analysed(monkeypatch):
    """Each text that the site has analysed, as often as it did."""
    from essays.batches import analyse

    texts = []

    def record(given):
        given = list(given)
        texts.extend(given)
        return analyse(given)

    monkeypatch.setattr("essays.batches.analyse", record)
    return texts
