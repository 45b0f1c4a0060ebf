from typing import Any

from django.db import migrations


def enter_releases(apps: Any, schema_editor: Any) -> None:
    entry = apps.get_model("essays.GradebookEntry")
    released = apps.get_model("essays.Release").objects.values_list(
        "pk", "essay__assignment", "essay__learner"
    )
    entry.objects.bulk_create(
        (entry(release_id=pk, assignment_id=task, learner_id=who) for pk, task, who in released),
        batch_size=1000,
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    # Apart from the tables' making: PostgreSQL cannot index a table that has checks pending.
    dependencies = [("essays", "0006_changes")]

    operations = [migrations.RunPython(enter_releases, migrations.RunPython.noop)]
