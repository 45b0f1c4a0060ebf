from typing import Any

from django.db import migrations

from language.lexicon import bare


def index_first_guesses(apps: Any, editor: Any) -> None:
    Guess, FirstGuess = (apps.get_model("comprehension", name) for name in ("Guess", "FirstGuess"))
    fields = "submission__hit__learner__course", "submission__hit__learner", "submission__hit"
    guesses = Guess.objects.order_by("submission", "pk").values_list(*fields, "foreign", "normal")
    first_hits: dict[tuple[int, str], int] = {}
    found = set()
    for course, learner, hit, foreign, guess in guesses.iterator():
        word = bare(foreign)
        if max(len(word), len(guess)) <= 100 and first_hits.setdefault((learner, word), hit) == hit:
            found.add((course, learner, hit, word, guess))
    names = "course_id", "learner_id", "hit_id", "word", "guess"
    rows = (FirstGuess(**dict(zip(names, row, strict=True))) for row in sorted(found))
    FirstGuess.objects.bulk_create(rows, batch_size=2_000, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("comprehension", "0002_first_guesses_contexts_evaluations")]

    operations = [migrations.RunPython(index_first_guesses, migrations.RunPython.noop)]
