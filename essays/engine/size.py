"""How long an essay may be."""

from language.accents import normal_form

MAX_ESSAY_CHARACTERS = 50_000


def why_too_long(text: str) -> str:
    """Empty if the text can be analysed. A ligature counts as the letters that it stands for."""
    if len(text) > MAX_ESSAY_CHARACTERS or len(normal_form("NFKC", text)) > MAX_ESSAY_CHARACTERS:
        return f"An essay may have at most {MAX_ESSAY_CHARACTERS:,} characters."
    return ""
