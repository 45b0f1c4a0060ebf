import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import essays.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("lms", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Essay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(validators=[essays.models.validate_text])),
                (
                    "word_count",
                    models.PositiveIntegerField(default=0, editable=False, verbose_name="words"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="handed in")),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField()),
                ("title", models.CharField(max_length=200)),
                ("prompt", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="lms.course",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="StoredAnalysis",
            fields=[
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="essays.essay",
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "stored analyses",
            },
        ),
        migrations.AddField(
            model_name="essay",
            name="assignment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="essays",
                to="essays.assignment",
            ),
        ),
        migrations.AddField(
            model_name="essay",
            name="learner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="essays", to="lms.learner"
            ),
        ),
        migrations.CreateModel(
            name="Scale",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        help_text="Names the scale in commands and the API.", unique=True
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("minimum", models.FloatField()),
                ("maximum", models.FloatField()),
                ("step", models.FloatField(default=1)),
                (
                    "courses",
                    models.ManyToManyField(
                        help_text="The courses that may set assignments on it.",
                        related_name="scales",
                        to="lms.course",
                    ),
                ),
            ],
            options={
                "ordering": ["title"],
            },
        ),
        migrations.AddField(
            model_name="assignment",
            name="scale",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="essays.scale",
            ),
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="essays.essay",
                    ),
                ),
                ("value", models.FloatField()),
                ("marked_at", models.DateTimeField(auto_now=True)),
                (
                    "marked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="essays.essay",
                    ),
                ),
                ("value", models.FloatField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="lms.modelversion",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="essay",
            constraint=models.UniqueConstraint(
                fields=("assignment", "learner"),
                name="one_essay_per_learner",
                violation_error_message="This learner has already handed in this assignment.",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("course", "slug"), name="one_assignment_per_slug"
            ),
        ),
    ]
