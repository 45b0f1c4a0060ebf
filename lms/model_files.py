"""A model's stored form: JSON settings and NumPy arrays in one archive, with no pickle."""

import hashlib
import io
import json
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lms.models import ModelFile, ModelVersion

_SETTINGS = "settings.json"

Model = TypeVar("Model")
# Builds a model from its settings and arrays. Raises ValueError if they are not of its format.
Reader = Callable[[dict[str, Any], dict[str, np.ndarray]], Model]


class UnusableModel(RuntimeError):
    """The stored file is damaged, or this release cannot read it."""


class DamagedModel(UnusableModel):
    """The file is not what was stored, so no host and no release will read it."""


class StoredModel(NamedTuple):
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]


def pack(model: StoredModel) -> bytes:
    buffer = io.BytesIO()
    settings = np.frombuffer(json.dumps(model.settings).encode(), dtype=np.uint8)
    np.savez_compressed(buffer, allow_pickle=False, **model.arrays, **{_SETTINGS: settings})
    return buffer.getvalue()


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def load(version: ModelVersion, from_stored: Reader[Model]) -> Model:
    found = ModelFile.objects.filter(version=version).values_list("data", flat=True).first()
    data = bytes(found) if isinstance(found, bytes | memoryview) else b""  # SQLite stores anything.
    if checksum(data) != version.checksum:
        raise DamagedModel(f"The file of “{version}” is damaged. Roll back or retrain.")
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        arrays = dict(archive)
    try:
        return from_stored(json.loads(arrays.pop(_SETTINGS).tobytes()), arrays)
    except ValueError as problem:
        raise UnusableModel(str(problem)) from problem
