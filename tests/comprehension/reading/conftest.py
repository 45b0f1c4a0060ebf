import pytest

from comprehension.texts.importing import import_sentences
from tests.helpers import STORIES


@pytest.fixture
def text(course):
    import_sentences(course, STORIES[:24], "Stories")
    first, second = course.texts.all()
    second.sentences.update(text=first)
    second.delete()
    return first
