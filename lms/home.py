"""The data folder, and the secret key that is kept in it."""

import os
import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

DATABASE_FILE = "lingauge.sqlite3"


def home_folder() -> Path:
    folder = Path(os.environ.get("LINGAUGE_HOME") or user_data_path("lingauge"))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        from filelock import FileLock

        # Processes that start together must agree on one key.
        with FileLock(home / "secret_key.lock"):
            if not path.exists():
                write_whole(path, secrets.token_urlsafe(50).encode())
    return path.read_text().strip()


def write_whole(path: Path, data: bytes) -> None:
    """Write a file that only its owner can read, and that nobody sees half-written."""
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    Path(file.name).replace(path)


def private_file(path: Path) -> Path:
    """SQLite would create the file readable by everyone."""
    if not path.exists():
        path.touch(mode=0o600)
    return path
