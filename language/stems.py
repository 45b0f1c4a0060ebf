"""What the forms of one word have in common."""

from functools import lru_cache

import Stemmer

_LETTERS_WITHOUT_RULES = 4


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """Snowball's stem. In a language that it lacks, or an unnamed one, the first four letters."""
    try:
        stemmer = Stemmer.Stemmer(language.split("-")[0].lower(), maxCacheSize=0)
    except KeyError:
        return word[:_LETTERS_WITHOUT_RULES]
    return stemmer.stemWord(word)
