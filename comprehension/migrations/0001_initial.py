import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("lms", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "foreign",
                    models.CharField(help_text="Put spaces around punctuation.", max_length=1000),
                ),
                ("english", models.CharField(max_length=1000)),
                (
                    "links",
                    models.CharField(
                        blank=True,
                        help_text="Pairs such as 2-3: foreign token 2 means English token 3, counting from 0.",
                        max_length=4000,
                    ),
                ),
                (
                    "is_playable",
                    models.BooleanField(default=False, editable=False, verbose_name="playable"),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Hit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("state", models.JSONField()),
                ("rounds_played", models.PositiveSmallIntegerField(default=0)),
                ("points", models.FloatField(default=0)),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hits",
                        to="lms.learner",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="hits",
                        to="comprehension.sentence",
                    ),
                ),
            ],
            options={
                "verbose_name": "HIT",
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                ("shown", models.JSONField()),
                ("revealed", models.JSONField()),
                ("points", models.FloatField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "hit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="comprehension.hit",
                        verbose_name="HIT",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.PositiveSmallIntegerField()),
                ("foreign", models.TextField()),
                ("reference", models.TextField()),
                ("typed", models.TextField(blank=True)),
                ("normal", models.TextField(verbose_name="normal form")),
                (
                    "feedback",
                    models.CharField(
                        choices=[
                            ("correct", "Correct"),
                            ("close", "Close"),
                            ("wrong", "Wrong"),
                            ("blank", "Blank"),
                        ],
                        max_length=10,
                    ),
                ),
                ("points", models.FloatField()),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guesses",
                        to="comprehension.submission",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "guesses",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="texts",
                        to="lms.course",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="sentence",
            name="text",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sentences",
                to="comprehension.text",
            ),
        ),
        migrations.AddConstraint(
            model_name="hit",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)),
                fields=("learner", "sentence"),
                name="one_open_hit_per_sentence",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                fields=("hit", "round"), name="one_submission_per_round"
            ),
        ),
    ]
