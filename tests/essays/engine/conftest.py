import pytest

from essays.engine.analysis import analyse
from tests.essays.engine.corpus import marked_essays


@pytest.fixture(scope="session")
def marked():
    return marked_essays(30, seed=0)


@pytest.fixture(scope="session")
def unseen():
    return marked_essays(21, seed=1)


@pytest.fixture(scope="session")
def oddities():
    texts = ["", " \n\t", "Hello", "One short sentence.", "?!", "12 34", "今天天气很好。", "🙂"]
    return list(analyse([*texts, "Das Wetter ist schön. Wir gehen spazieren.", "a\x00b \ud800"]))
