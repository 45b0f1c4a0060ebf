import json
import re

import pytest
from django.test import Client

from tests.helpers import command
from tests.lms.api.schemas import validator_of


@pytest.fixture(scope="module")
def schema():
    text = command("spectacular", "--validate", "--fail-on-warn", "--format=openapi-json")
    return json.loads(text)


def operations(schema):
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", operation


def test_every_operation_has_a_summary_and_the_common_errors_and_headers(schema):
    assert schema["components"]["responses"]["Error429"]["headers"]["Retry-After"]["required"]
    for name, operation in operations(schema):
        assert operation.get("summary"), name
        assert {"400", "401", "404", "429", "500"} <= set(operation["responses"]), name
        parameters = [parameter["name"] for parameter in operation.get("parameters", [])]
        assert ("Idempotency-Key" in parameters) is name.startswith("POST"), name


def test_every_request_and_answer_has_examples_that_fit_it(schema):
    faults = []
    for name, operation in operations(schema):
        parts = {"request": operation.get("requestBody", {})} | operation["responses"]
        for part, described in parts.items():
            for content in described.get("content", {}).values():
                examples = [each["value"] for each in content.get("examples", {}).values()]
                validator = validator_of(content["schema"], schema)
                errors = [error for each in examples for error in validator.iter_errors(each)]
                faults += [f"{name} {part}: {e.json_path}: {e.message}" for e in errors]
                if not examples and not part.startswith(("4", "5")):
                    faults.append(f"{name} {part}: no example")
    assert faults == []


def test_the_schema_needs_no_key_and_its_browser_loads_nothing_from_outside():
    assert Client().get("/api/v1/schema/").status_code == 200
    assert "https://" not in Client().get("/api/v1/docs/").text


def test_a_path_that_names_nothing_is_not_found_however_odd(schema, api, assignment, learner):
    real = {"slug": "german", "assignment": "journey", "scale": "twenty", "id": "l1"}
    for name, _ in operations(schema):
        method, path = name.split()
        *earlier, last = re.findall(r"{(\w+)}", path) or [None]
        for odd in ("9" * 30, "%F0%9F%A4%94") if last else ():
            url = path.format(**{each: real[each] for each in earlier}, **{last: odd})
            assert api.generic(method, url).status_code == 404, (method, url)
