import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def own_site() -> Iterator[Path]:
    """Points this process and its children at an empty home, and never at a real site."""
    with TemporaryDirectory() as home:
        for setting in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(setting, None)
        os.environ |= {"LINGAUGE_HOME": home, "DJANGO_SETTINGS_MODULE": "lms.settings"}
        yield Path(home)
