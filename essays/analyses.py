"""Analyses each text once. The site keeps them in its database, the file commands in a folder."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from django.conf import settings
from django.db import IntegrityError, transaction

from essays.engine.analysis import Analysis, analyse, analysis_key
from essays.engine.evaluation import Progress
from essays.models import Essay, StoredAnalysis
from lms.home import write_whole


def analyse_essays(essays: Sequence[Essay], progress: Progress) -> list[Analysis]:
    """The essays should come with `select_related("storedanalysis")`."""

    def read(index: int, key: str) -> bytes | None:
        stored = getattr(essays[index], "storedanalysis", None)
        return bytes(stored.data) if stored and stored.key == key else None

    def write(index: int, key: str, data: bytes) -> None:
        with suppress(IntegrityError), transaction.atomic():  # The essay may have been deleted.
            StoredAnalysis.objects.update_or_create(
                essay_id=essays[index].pk, defaults={"key": key, "data": data}
            )

    return _analyse([essay.text for essay in essays], read, write, progress)


def analyse_texts(texts: Sequence[str], progress: Progress) -> list[Analysis]:
    folder = settings.LINGAUGE_HOME / "analyses"
    folder.mkdir(mode=0o700, exist_ok=True)
    return _analyse(
        texts,
        lambda _, key: (folder / key).read_bytes() if (folder / key).exists() else None,
        lambda _, key, data: write_whole(folder / key, data),
        progress,
    )


def _analyse(
    texts: Sequence[str],
    read: Callable[[int, str], bytes | None],
    write: Callable[[int, str, bytes], None],
    progress: Progress,
) -> list[Analysis]:
    keys = [analysis_key(text) for text in texts]
    found = {}
    for index, key in enumerate(keys):
        with suppress(ValueError):  # Missing or damaged, it is made again.
            found[index] = Analysis.from_bytes(read(index, key) or b"")
    if missing := [index for index in range(len(texts)) if index not in found]:
        fresh = zip(missing, analyse(texts[index] for index in missing), strict=True)
        for done, (index, analysis) in enumerate(fresh, start=1):
            found[index] = analysis
            write(index, keys[index], analysis.to_bytes())
            progress(done / len(missing))
    return [found[index] for index in range(len(texts))]
