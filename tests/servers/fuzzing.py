"""Runs Schemathesis, with all its checks, on the site, served on loopback by this process."""

import json
import re
from collections import defaultdict
from contextlib import contextmanager
from threading import Thread
from wsgiref.simple_server import WSGIRequestHandler, make_server

import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connections, transaction
from django.test import Client
from schemathesis.engine import Status, events, from_schema

from tests.lms.api.schemas import validator_of

# What DRF says when a request breaks a rule that the schema should then have stated.
STATABLE = re.compile(
    "This field (is required|may not be null)|This (list|dictionary) may not be empty|Ensure "
    "|not a valid choice|Select a valid choice|A valid .* is required|Expected a|Invalid data"
    "|does not match the required pattern"
)
# It repeats each success twice without a key, which the first phase does for every operation.
ONCE_IS_ENOUGH = {"ignored_auth": {"enabled": False}}


def fuzz(authorization, rows, examples):
    """Returns the faults, and the statuses that each operation answered with."""
    raw = Client().get("/api/v1/schema/?format=json").json()
    names = [f"{method.upper()} {path}" for path in raw["paths"] for method in raw["paths"][path]]
    config = {
        "seed": 1,
        "headers": {"Authorization": authorization},
        "continue-on-failure": True,
        "cache": {"enabled": False},
        "suppress-health-check": ["all"],
        "analysis": {"constants": {"enabled": False}},
        "generation": {"max-examples": examples, "database": "none", "no-shrink": True},
        "phases": {
            "examples": {"fill-missing": True},
            "coverage": {"unexpected-methods": ["PUT"], "checks": ONCE_IS_ENOUGH},
            "fuzzing": {"checks": ONCE_IS_ENOUGH},
            "stateful": {"enabled": False},  # No request's effect outlasts its answer.
        },
        "operations": [{"include-name": name, "parameters": rows.for_path(name)} for name in names],
    }
    schema = schemathesis.openapi.from_dict(raw, config=schemathesis.Config.from_dict(config))
    faults, statuses = [], defaultdict(set, {name: set() for name in names})
    with _undoing_site() as url, _naming(rows):
        schema.config.update(base_url=url)
        for event in from_schema(schema).execute():
            if isinstance(event, events.FatalError):
                raise event.exception
            if isinstance(event, events.NonFatalError):
                faults.append(f"{event.label}: {event.value!r}")
            if isinstance(event, events.ScenarioFinished):
                seen = event.recorder.interactions.values()
                statuses[event.label] |= {one.response.status_code for one in seen if one.response}
                faults += _faults_in(event.recorder)
    return faults, statuses


def _faults_in(recorder):
    for case_id, checks in recorder.checks.items():
        for check in checks:
            if check.status != Status.FAILURE:
                continue
            case, seen = recorder.cases[case_id].value, recorder.interactions[case_id]
            if not _is_as_documented(check.name, case, seen.response):
                sent = f"{seen.request.uri} {(seen.request.body or b'')[:300]}"
                why = f"{check.name}: {check.failure_info.failure.message[:400]}"
                yield f"{case.method} {sent}\n{seen.response.text[:300]}\n{why}"


def _is_as_documented(check, case, response):
    """The two ways in which docs/api.md lets the API differ from what a schema can say."""
    if check == "positive_data_acceptance":
        # A request can fit the schema and still name a missing row, or a mark off the scale.
        is_invalid = response.status_code == 400 and json.loads(response.text)["code"] == "invalid"
        return is_invalid and not STATABLE.search(response.text)
    if check == "negative_data_rejection" and isinstance(case.body, dict):
        described = case.operation.definition.raw["requestBody"]["content"]["application/json"]
        validator = validator_of(described["schema"], case.operation.schema.raw_schema)
        errors = list(validator.iter_errors(case.body))
        return bool(errors) and all(map(_has_plain_meaning, errors))
    return False


def _has_plain_meaning(error):
    """Released programs may send a number for an ID, or 1 for true."""
    if error.context:  # It fits none of several alternatives.
        return any(map(_has_plain_meaning, error.context))
    wanted, value = error.validator_value, error.instance
    if error.validator != "type" or type(value) not in (int, float, str):
        return False
    if wanted == "boolean":
        return str(value).lower() in ("0", "1", "0.0", "1.0", "true", "false")
    return wanted == "string" or bool(re.fullmatch(r"-?\d+(\.\d+)?", str(value)))


class _Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def _undoing_site():
    """The site's address. Each request runs on the test's connection, and is then undone."""
    application, connection = get_wsgi_application(), connections["default"]

    def site(environ, start_response):
        connections["default"] = connection  # Each thread would otherwise open its own.
        with transaction.atomic():
            answer = application(environ, start_response)
            transaction.set_rollback(True)
        return answer

    connection.inc_thread_sharing()
    for signal in (both := (signals.request_started, signals.request_finished)):
        signal.disconnect(close_old_connections)
    try:
        with make_server("127.0.0.1", 0, site, handler_class=_Quiet) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()
    finally:
        for signal in both:
            signal.connect(close_old_connections)
        connection.dec_thread_sharing()


@contextmanager
def _naming(rows):
    """Makes each body that fits the schema name rows that exist."""

    @schemathesis.hook
    def before_call(context, case, kwargs):
        if case.meta and case.meta.generation.mode.is_positive and isinstance(case.body, dict):
            case.body = _with_values(case.body, rows.for_body(case.operation.label))

    try:
        yield
    finally:
        schemathesis.hooks.unregister(before_call)


def _with_values(body, values):
    if isinstance(body, list):
        return [_with_values(each, values) for each in body]
    if not isinstance(body, dict):
        return body
    return {
        name: values[name]
        if type(inner) is type(values.get(name, ...))
        else _with_values(inner, values)
        for name, inner in body.items()
    }
