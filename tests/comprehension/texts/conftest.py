import pytest

from comprehension.engine import linking
from language.word_encoder import WordEncoder
from tests.helpers import signed_in


@pytest.fixture(scope="session")
def encoder():
    return WordEncoder()


@pytest.fixture
def aligner(encoder, monkeypatch):
    """The real encoder, loaded once for all tests instead of once for each job."""
    monkeypatch.setattr(linking, "WordEncoder", lambda: encoder)


@pytest.fixture
def teacher(instructor):
    return signed_in(instructor)
