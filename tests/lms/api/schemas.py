import json

from jsonschema import Draft4Validator


def validator_of(part, schema):
    """For one part of the OpenAPI schema, which may refer to its components."""
    whole = {"allOf": [part], "components": {"schemas": schema["components"]["schemas"]}}
    return Draft4Validator(json.loads(json.dumps(whole), object_hook=_with_null_as_a_type))


def _with_null_as_a_type(node):
    """JSON Schema does not know OpenAPI's `nullable`."""
    return {"anyOf": [node, {"type": "null"}]} if node.pop("nullable", False) else node
