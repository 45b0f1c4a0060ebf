"""JSON can say things that no database can store. They are refused here, for every field."""

import re
from typing import Any

from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import JSONParser

DEEPEST = 20
_TOO_DEEP = f"The JSON is nested more than {DEEPEST} deep."
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_BAD_TEXT = "Text cannot hold a NUL character or half of a surrogate pair."


class StorableJSONParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            data = super().parse(*args, **kwargs)
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None
        if not isinstance(data, dict):
            raise ValidationError("Send a JSON object.")
        _check(data, ())
        return data


def _check(value: Any, path: tuple[object, ...]) -> None:
    if isinstance(value, dict | list):
        if len(path) >= DEEPEST:
            raise ParseError(_TOO_DEEP)
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(name, str) and _UNSTORABLE.search(name):
                raise _refusal(path, _BAD_TEXT)
            _check(inner, (*path, name))
    elif isinstance(value, str) and _UNSTORABLE.search(value):
        raise _refusal(path, _BAD_TEXT)
    elif isinstance(value, int | float) and not abs(value) < 1e300:
        raise _refusal(path, "This number is too large.")


def _refusal(path: tuple[object, ...], why: str) -> ValidationError:
    field = ".".join(map(str, path))
    return ValidationError(why if field in ("", "code", "detail") else {field: why})
