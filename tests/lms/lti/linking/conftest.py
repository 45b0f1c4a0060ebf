import pytest

from tests.lms.lti.linking.teacher import pick


@pytest.fixture
def essay(assignment):
    assignment.is_written_here, assignment.prompt = True, "Describe a journey."
    assignment.save()
    return assignment


@pytest.fixture
def essay_link(lms, context, essay):
    return pick(lms, f"essay-{essay.pk}")


@pytest.fixture
def text_link(lms, context, sentence):
    return pick(lms, f"text-{sentence.text_id}")


@pytest.fixture
def game_link(lms, context, sentence):
    return pick(lms, "game-0")
