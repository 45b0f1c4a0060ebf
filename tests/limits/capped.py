"""Tries every excess under a cap on memory and time. Prints each one's outcome and CPU seconds."""

import gc
import json
import os
import resource

import django

MOST_MEMORY = 2 * 2**30
MOST_SECONDS = 60


def cpu_seconds():
    from lms.confinement import stop_spare

    stop_spare()  # A child's time counts once it has ended.
    return sum(os.times()[:4])


def main():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each thread would reserve memory under the cap.
    django.setup()
    from lms import documents
    from tests.limits.excesses import EXCESSES, ODDITIES

    documents.MOST_SECONDS = 2  # The same path as at five, sooner.
    gc.freeze()
    outcomes = {}
    for name, attempt in ({name: each[0] for name, each in EXCESSES.items()} | ODDITIES).items():
        began = cpu_seconds()
        try:
            attempt()
            refusal = None
        except Exception as error:
            refusal = f"{type(error).__name__}: {error}"
        outcomes[name] = refusal, round(cpu_seconds() - began, 2)
        gc.collect()
    print(json.dumps(outcomes, indent=1))


if __name__ == "__main__":
    main()
