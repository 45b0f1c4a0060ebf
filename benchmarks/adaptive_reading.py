"""Does adaptive reading land on its target, and keep more words foreign than a fixed rule?

Run `python -m benchmarks.adaptive_reading [--texts FILE]`. The file is as for `import_texts`, in
German; the default is the sample stories. The learners are simulated. They play all but the last
sentences, and then read the first ones, which the class has played, and the last, which it has not.
"""

import argparse
from pathlib import Path

import django
import numpy as np
from django.core.management import call_command

from benchmarks.site import own_site

LEARNERS, HITS_EACH, SENTENCES_READ = 32, 20, 36
TARGETS = (70, 85, 95)
SHARES = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 1)


def run(path: Path | None, seed: int) -> None:
    from benchmarks.reading_rules import adaptive, easiest_first, fixed_orders
    from comprehension.contexts import read_waiting
    from comprehension.models import Sentence, Text
    from comprehension.simulation import simulate
    from lms.models import Course
    from sample.course import CONTENT

    call_command("create_course", "bench", "--language=de")
    call_command("import_texts", path or CONTENT / "stories.csv", "--course=bench")
    course, ids = Course.objects.get(), list(Sentence.objects.values_list("pk", flat=True))
    played = Text.objects.create(course=course, title="Played by the class")
    new = Text.objects.create(course=course, title="New to the class", is_published=False)
    Sentence.objects.filter(pk__in=ids[:SENTENCES_READ]).update(text=played)
    Sentence.objects.filter(pk__in=ids[-SENTENCES_READ:]).update(text=new)
    players, _ = simulate(course, LEARNERS, LEARNERS * HITS_EACH, seed, lambda *_: None)
    read_waiting(course, lambda *_: None)
    call_command("train", "comprehension", "--course=bench", verbosity=0)

    for text in (played, new):
        curves = {
            name: np.array(
                [np.mean(easiest_first(players, [text], ease, share), axis=1) for share in SHARES]
            )[::-1].T
            for name, ease in fixed_orders(course).items()
        }
        unaided = min(curve[0][0] for curve in curves.values())
        print(f"{text}. With every word foreign, comprehension is {unaided:.1%}.")
        for target in TARGETS:
            comprehension, foreign = adaptive(players, [text], target)
            errors = abs(100 * comprehension - target)
            rivals = (
                f"{name} {np.interp(comprehension.mean(), *curve):.1%}"
                for name, curve in curves.items()
            )
            print(
                f"  Target {target}%: {comprehension.mean():.1%} understood; "
                f"{(errors <= 5).sum()} of {len(errors)} learners within 5 points, "
                f"the worst {errors.max():.1f} off. Foreign: {foreign.mean():.1%}. "
                f"At that comprehension: {', '.join(rivals)}.",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with own_site():
        django.setup()
        run(options.texts, options.seed)


if __name__ == "__main__":
    main()
