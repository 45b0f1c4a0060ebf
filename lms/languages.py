"""What languages are called in English."""

from django.conf.global_settings import LANGUAGES

LANGUAGE_NAMES = {code: name for code, name in LANGUAGES if "-" not in code} | {
    "la": "Latin",
    "no": "Norwegian",
    "zh": "Chinese",
}


def language_name(code: str) -> str:
    """Without any region, or the code itself if it is a rare one."""
    return LANGUAGE_NAMES.get(code.split("-")[0], code)
