"""Any sentence of the course, with what one learner is likely to make of each word."""

import re
from typing import Any

from django.db.models import Q
from django.http import QueryDict

from comprehension.engine.prose import as_written
from comprehension.models import Sentence
from comprehension.predictions import predict, why_little_evidence
from lms.model_files import UnusableModel
from lms.models import Learner, ModelVersion
from lms.training import fall_back

_SENTENCES_OFFERED = 200
_LONGEST_SEARCH = 100


def explore(learner: Learner, version: ModelVersion | None, query: QueryDict) -> dict[str, Any]:
    """The sentence that `query` asks for, or else the first to match its search."""
    search = query.get("find", "").replace("\0", "").strip()[:_LONGEST_SEARCH]
    found = Sentence.objects.filter(text__course=learner.course, is_playable=True)
    if search:
        pattern = re.escape(search)  # On SQLite, icontains ignores case only in ASCII.
        found = found.filter(Q(foreign__iregex=pattern) | Q(english__iregex=pattern))
    ids = list(found.values_list("pk", flat=True))
    if not ids:
        return {"search": search}
    place = next((n for n, pk in enumerate(ids) if str(pk) == query.get("sentence")), 0)
    nearby = ids[max(place - _SENTENCES_OFFERED // 2, 0) :][:_SENTENCES_OFFERED]
    chosen = Sentence.objects.select_related("text").get(pk=ids[place])
    offered = Sentence.objects.filter(pk__in=nearby).values_list("pk", "text__title", "foreign")
    context = {
        "search": search,
        "offered": [(pk, title, as_written(foreign)) for pk, title, foreign in offered],
        "english": as_written(chosen.english),
        "chosen": chosen,
        "place": place + 1,
        "count": len(ids),
        "previous": ids[place - 1] if place else None,
        "next": ids[place + 1] if place + 1 < len(ids) else None,
        "little_evidence": why_little_evidence(version, learner),
    }
    try:
        [prediction] = predict(version, learner, [chosen])
    except UnusableModel as damage:
        if version and (good := fall_back(version, damage)):
            return explore(learner, good, query)
        return context | {"problem": damage}
    words = {word.token: word for word in prediction.words}
    tokens = [(text, words.get(token)) for token, text in enumerate(chosen.bitext.foreign)]
    return context | {"prediction": prediction, "tokens": tokens}
