"""Times the site's essay jobs on one warm worker, in a database of its own.

Run `python -m benchmarks.essay_jobs [--essays FILE]`. The file has `text` and a numeric `score`.
The default is the model-written anchor essays. Either is repeated to make up the numbers.
"""

import argparse
import resource
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter
from typing import Any

import django

from benchmarks.site import own_site
from essays.engine.analysis import Analysis, analyse, analysis_key
from essays.engine.probing.anchors import anchors

CLASS_SIZE = 30
TRAINING_SIZES = (1_141, 10_000)


def new_class(slug: str, size: int, bounds: tuple[float, float]) -> tuple[Any, list[Any]]:
    from essays.models import Assignment, Scale
    from lms.models import Course, Learner

    course = Course.objects.create(slug=slug, title=slug, language="en")
    scale = Scale.objects.create(slug=slug, title=slug, minimum=bounds[0], maximum=bounds[1])
    scale.courses.add(course)
    learners = (Learner(course=course, external_id=str(n), name=str(n)) for n in range(size))
    assignment = Assignment.objects.create(course=course, slug=slug, title=slug, scale=scale)
    return assignment, Learner.objects.bulk_create(learners)


def time_a_class(texts: Sequence[str]) -> None:
    from essays.models import Essay
    from essays.ranking import ranking
    from essays.writing.handing_in import hand_in
    from lms import jobs
    from lms.models import Job

    for slug, some in (("warm-up", texts[-2:]), ("class", texts[:CLASS_SIZE])):
        assignment, learners = new_class(slug, len(some), (0, 1))
        start = perf_counter()
        for learner, text in zip(learners, some, strict=True):
            hand_in(Essay(assignment=assignment, learner=learner, text=text))
        while job := Job.objects.filter(state=Job.State.QUEUED).last():
            jobs.run(job.pk)
        ranked = sum(result.rank is not None for result in ranking(assignment))
    print(f"{ranked} essays of about 300 words ranked and flagged: {perf_counter() - start:.1f} s")


def time_retraining(marked: Sequence[tuple[Analysis, float]], size: int) -> None:
    from essays.apps import KIND
    from essays.batches import prompt_key
    from essays.models import Essay, Mark, StoredAnalysis
    from lms import jobs, training
    from lms.models import Predictor

    marks = [mark for _, mark in marked]
    assignment, learners = new_class(f"marked-{size}", size, (min(marks), max(marks)))
    stored = [(a.text, mark, analysis_key(a.text), a.to_bytes()) for a, mark in marked]
    rows = list(islice(cycle(stored), size))
    essays = Essay.objects.bulk_create(
        Essay(assignment=assignment, learner=learner, text=row[0])
        for learner, row in zip(learners, rows, strict=True)
    )
    Mark.objects.bulk_create(Mark(essay=e, value=r[1]) for e, r in zip(essays, rows, strict=True))
    StoredAnalysis.objects.bulk_create(
        StoredAnalysis(essay=essay, key=key, prompt_key=prompt_key(""), data=data)
        for essay, (_, _, key, data) in zip(essays, rows, strict=True)
    )
    predictor = Predictor.objects.of(assignment.scale, KIND)
    for _ in ("first training", "retraining against it"):
        job = training.retrain(predictor, preset="full", by=None, send=False)
        start = perf_counter()
        jobs.run(job.pk)
    seconds, peak = perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    learned = predictor.versions.get(number=2).metrics["essays"]
    print(f"Retraining on {learned:,} analysed essays: {seconds:.1f} s, peak {peak / 2**20:.1f} GB")


def main(essays: Path | None) -> None:
    from essays.essay_files import read_marked
    from lms.schema import migrate

    migrate()
    long_anchors = [anchor for anchor in anchors() if len(anchor.text.split()) >= 280]
    time_a_class([a.text for a in long_anchors if len(a.text.split()) <= 340])
    if essays:
        given = [(row["text"], row.number("score")) for row in read_marked(essays, ["score"])]
    else:
        given = [(anchor.text, anchor.level) for anchor in long_anchors]
    texts, marks = zip(*given[: TRAINING_SIZES[0]], strict=True)
    marked = list(zip(analyse(texts), marks, strict=True))
    for size in TRAINING_SIZES:
        time_retraining(marked, size)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essays", type=Path, metavar="FILE")
    file = parser.parse_args().essays
    with own_site():
        django.setup()
        main(file)
