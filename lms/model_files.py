"""A model's stored form: JSON settings and NumPy arrays in one archive, with no pickle."""

import hashlib
import io
import json
from typing import Any, NamedTuple

import numpy as np

from lms.models import ModelFile, ModelVersion

_SETTINGS = "settings.json"


class DamagedModel(RuntimeError):
    """The stored file is not the one that training wrote."""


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


def load(version: ModelVersion) -> StoredModel:
    data = bytes(ModelFile.objects.get(version=version).data)
    if checksum(data) != version.checksum:
        raise DamagedModel(f"The file of “{version}” is damaged. Roll back or retrain.")
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        arrays = dict(archive)
    return StoredModel(json.loads(arrays.pop(_SETTINGS).tobytes()), arrays)
