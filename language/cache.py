"""The folder that holds downloaded and derived resources."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("LINGAUGE_CACHE") or user_cache_path("lingauge")).expanduser()


def cached_folder(name: str, build: Callable[[Path], None]) -> Path:
    """Return the folder `name`, which `build` fills on first need."""
    folder = cache_folder() / name
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The lock stops two workers building at once. The rename hides a build that broke off.
    with FileLock(folder.parent / f"{name}.lock"):
        if not folder.exists():
            for leftover in folder.parent.glob(f"{name}.partial-*"):  # Its builder was killed.
                shutil.rmtree(leftover, ignore_errors=True)
            with TemporaryDirectory(dir=folder.parent, prefix=f"{name}.partial-") as scratch:
                unfinished = Path(scratch) / name
                unfinished.mkdir()
                build(unfinished)
                unfinished.rename(folder)
    return folder
