"""Gathers the forms of one word, with no dictionary of the language."""

from collections.abc import Iterator, Mapping
from unicodedata import combining, normalize

from language.lexicon import words_in
from language.stems import stem

_LETTERS_IN_COMMON = 2


def lemmas(meanings: Mapping[str, str], language: str) -> list[list[str]]:
    """Parts the words, each given with its English, into lemmas. The shortest form leads each.

    Two forms belong together if they have one stem, or if they begin alike and their meanings have
    one stem: Snowball alone parts "schläft" from "schlafen". "Ist" and "sind" still stay apart.
    """
    sharing: dict[tuple[str, ...], str] = {}
    lemma_of = {word: [word] for word in meanings}
    for word, meaning in meanings.items():
        for key in _keys(word, meaning, language):
            own, other = lemma_of[word], lemma_of[sharing.setdefault(key, word)]
            if own is not other:
                other += own
                lemma_of |= dict.fromkeys(own, other)
    distinct = {forms[0]: forms for forms in lemma_of.values()}.values()
    return [sorted(forms, key=lambda form: (len(form), form)) for forms in distinct]


def _keys(word: str, meaning: str, language: str) -> Iterator[tuple[str, ...]]:
    yield (stem(word, language),)
    if english := words_in(meaning):
        letters = "".join(letter for letter in normalize("NFD", word) if not combining(letter))
        yield letters[:_LETTERS_IN_COMMON], stem(max(english, key=len), "en")
