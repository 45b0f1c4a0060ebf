"""Analyses the file commands' texts, each once, and keeps the analyses in a folder."""

from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings

from essays.engine.analysis import Analysis, analyse, analysis_key
from essays.engine.evaluation import Progress
from lms.home import write_whole


def analyse_texts(texts: Sequence[str], progress: Progress) -> list[Analysis]:
    folder = settings.LINGAUGE_HOME / "analyses"
    folder.mkdir(mode=0o700, exist_ok=True)
    paths = [folder / analysis_key(text) for text in texts]
    found = {}
    for index, path in enumerate(paths):
        with suppress(FileNotFoundError, ValueError):  # Missing or damaged, it is made again.
            found[index] = Analysis.from_bytes(path.read_bytes())
    if missing := [index for index in range(len(texts)) if index not in found]:
        fresh = zip(missing, analyse(texts[index] for index in missing), strict=True)
        for done, (index, analysis) in enumerate(fresh, start=1):
            found[index] = analysis
            write_whole(paths[index], analysis.to_bytes())
            progress(done / len(missing))
    return [found[index] for index in range(len(texts))]
