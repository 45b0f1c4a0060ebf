"""Times `train comprehension` and the predictions API at the paper's scale, on simulated play.

The alternative is the paper's recipe, 8 epochs of SGD over 5,550 submissions, in plain dense NumPy.
That takes hours, so it is timed on a sample and extrapolated.
"""

import argparse
import os
import socket
import subprocess
import sys
import time
import tracemalloc
from http.client import HTTPConnection
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.dense_recipe import EPOCHS, FEATURES, DenseRecipe
from benchmarks.site import own_site
from benchmarks.texts import write_news_length_sentences
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Example
from comprehension.engine.training import TrainingSet, vocabulary_for
from comprehension.engine.vocabulary import OTHER, Vocabulary

LEARNERS, HITS, RECIPE_SUBMISSIONS, SAMPLE, REQUESTS = 79, 2_000, 5_550, 60, 300
MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def manage(*arguments: str) -> str:
    return subprocess.run(
        [*MANAGE, *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def time_training(preset: str) -> tuple[float, float]:
    """The whole command's seconds, and its peak memory in GB."""
    command = [*MANAGE, "train", "comprehension", "--course=bench", f"--preset={preset}"]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def time_recipe(examples: list[Example], english: list[str]) -> float:
    recipe = DenseRecipe(vocabulary_for(examples, PRESETS["paper"], english))
    weights, seconds = np.array([feature.prior for feature in FEATURES]), 0.0
    # Time grows with the square of a submission's guesses, so take every size in its proportion.
    by_size = sorted(examples, key=lambda example: len(example.guesses))
    for place in range(SAMPLE):
        example = by_size[int((place + 0.5) / SAMPLE * len(by_size))]
        local, started = recipe.local_features(example), time.perf_counter()
        recipe.step(example, local, weights)
        seconds += time.perf_counter() - started
    return seconds / SAMPLE * RECIPE_SUBMISSIONS * EPOCHS


def time_predictions(sentences: list[int]) -> np.ndarray:
    """Milliseconds for each request to the real server, for random learners and sentences."""
    from lms.models import Job

    Job.objects.filter(state="queued").delete()  # An evaluation would take both cores.
    headers = {
        "Authorization": f"Bearer {manage('create_api_key', 'bench', '--course=bench').strip()}"
    }
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server, random, times = subprocess.Popen([*MANAGE, "serve", f"--port={port}"]), Random(0), []
    try:
        time.sleep(15)
        connection = HTTPConnection("127.0.0.1", port)
        for _ in range(REQUESTS):
            learner = f"/api/v1/courses/bench/learners/sim-{random.randint(1, LEARNERS):03}"
            started = time.perf_counter()
            path = f"{learner}/predictions/?sentence={random.choice(sentences)}"
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            if reply.status != 200 or not reply.read():
                raise RuntimeError(f"{path} answered {reply.status}.")
            times.append(1000 * (time.perf_counter() - started))
    finally:
        server.terminate()
        server.wait()
    return np.array(times)


def time_wide_vocabulary(examples: list[Example], english: list[str]) -> tuple[int, float, float]:
    """The number of candidates, the seconds to fit, and the peak of traced memory in GB."""
    tracemalloc.start()
    started, guesses = time.perf_counter(), {g for example in examples for g in example.guesses}
    vocabulary = Vocabulary.build(english=english, size=20_000, rare={OTHER, *guesses})
    TrainingSet(examples, vocabulary, PRESETS["full"]).fit()
    seconds, (_, peak) = time.perf_counter() - started, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return len(vocabulary), seconds, peak / 1e9


def copy_the_class(times: int) -> None:
    """Add learners who played exactly as the first ones did, so that their features are cached."""
    from django.db import transaction

    from comprehension.models import Guess, Hit, Submission
    from lms.models import Learner

    owners = {Learner: None, Hit: "learner_id", Submission: "hit_id", Guess: "submission_id"}
    originals = {model: list(model.objects.order_by("pk").values()) for model in owners}
    for copy in range(1, times):
        new_ids: dict[int, int] = {}
        for model, owner in owners.items():
            rows = [model(**row | {"id": None}) for row in originals[model]]
            for row in rows:
                if owner:
                    setattr(row, owner, new_ids[getattr(row, owner)])
                else:
                    row.external_id += f"-{copy}"
            with transaction.atomic():
                model.objects.bulk_create(rows)
            new_ids = {old["id"]: new.pk for old, new in zip(originals[model], rows, strict=True)}


def run(texts: Path) -> None:
    manage("create_course", "bench", "--language=de")
    manage("import_texts", str(texts), "--course=bench")
    manage("simulate_learners", "--course=bench", f"--learners={LEARNERS}", f"--hits={HITS}")
    time_training("paper")  # The first run compiles the inner loops, once for the installation.

    import django

    django.setup()
    from comprehension.contexts import with_fillers
    from comprehension.examples import course_english, course_examples
    from comprehension.models import Sentence
    from lms.models import Course

    course = Course.objects.get()
    examples = with_fillers(course, course_examples(course), lambda _: None)
    english, guesses = course_english(course), sum(len(example.guesses) for example in examples)
    print(f"{LEARNERS} simulated learners, {len(examples):,} submissions, {guesses:,} guesses")

    ours = {preset: time_training(preset) for preset in ("paper", "full")}
    plain = time_recipe(examples, english)
    print(f"Plain dense SGD, extrapolated from {SAMPLE} submissions: {plain:,.0f} s")
    for preset, (seconds, memory) in ours.items():
        print(
            f"train, {preset}: {seconds:.1f} s, {memory:.2f} GB, "
            f"{plain / seconds:,.0f} times as fast"
        )

    sentences = list(Sentence.objects.playable_in(course).values_list("pk", flat=True))
    median, slow = np.percentile(time_predictions(sentences), [50, 95])
    print(f"One sentence's predictions through the API: median {median:.0f} ms, p95 {slow:.0f} ms")

    words, seconds, memory = time_wide_vocabulary(examples, english)
    print(
        f"Fitting with {words:,} candidates: {seconds:.0f} s while traced, {memory:.2f} GB. "
        f"One dense table would be {8 * words**2 / 1e9:.1f} GB"
    )

    copy_the_class(times=10)
    for preset, (before, _) in ours.items():
        seconds, memory = time_training(preset)
        print(
            f"Ten copies of the class, {preset}: {seconds:.0f} s, {memory:.2f} GB, "
            f"{seconds / before:.1f} times as long"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, help="German sentences, as for import_texts")
    texts = parser.parse_args().texts
    with own_site() as home:
        if texts is None:
            write_news_length_sentences(texts := home / "sentences.csv")
        run(texts)


if __name__ == "__main__":
    main()
