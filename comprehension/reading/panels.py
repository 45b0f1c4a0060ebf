from django.db.models import Count, Exists, Max, OuterRef, Sum
from django.http import HttpRequest

from comprehension.models import Sentence
from comprehension.models.reading import Click
from lms.models import Learner
from lms.registry import Panel


def own_texts(request: HttpRequest, learner: Learner) -> Panel | None:
    has_links = Exists(Sentence.objects.filter(text=OuterRef("pk"), is_playable=True))
    opened = Exists(learner.readings.filter(text=OuterRef("pk")))
    texts = learner.course.texts.filter(has_links, is_published=True).annotate(opened=opened)
    context = {"course": learner.course, "texts": texts.order_by("opened", "-pk")}
    return Panel("comprehension/reading/own_texts.html", context) if context["texts"] else None


def reading(request: HttpRequest, learner: Learner) -> Panel | None:
    """Of the pages that they have finished."""
    finished = learner.readings.filter(finished_at__isnull=False)
    clicks = Click.objects.filter(reading__in=finished).values_list("reading__text")
    clicked = dict(clicks.annotate(Count("pk")))
    totals = finished.values("text", "text__title").annotate(
        pages=Count("page", distinct=True),
        all_words=Sum("words"),
        foreign=Sum("foreign_words"),
        last=Max("finished_at"),
    )
    rows = [
        {
            **row,
            "share": row["foreign"] / max(row["all_words"], 1),
            "clicks": clicked.get(row["text"], 0),
        }
        for row in totals.order_by("-last")[:20]
    ]
    return Panel("comprehension/reading/texts_read.html", {"rows": rows}) if rows else None
