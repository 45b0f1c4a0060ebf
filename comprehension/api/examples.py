"""The schema's examples. The learner and the figures are made up."""

from lms.api.examples import TIME, answered, sent

_PAIR = {"foreign": "Anna trinkt Milch .", "english": "Anna drinks milk ."}
_WORDING = _PAIR | {"links": "0-0 1-1 2-2 3-3"}
_TEXT = {
    **{"id": 1, "title": "Breakfast", "published": True, "target": 85, "sentence_count": 1},
    **{"awaiting_links": 0, "to_check": 0, "created_at": TIME, "updated_at": TIME},
}
TEXT = answered(_TEXT)
WHOLE_TEXT = answered(_TEXT | {"sentences": [1]})
NEW_TEXTS = [
    sent({"title": "Breakfast", "sentences": [_WORDING]}, "Linked sentences"),
    sent({"foreign": "Es regnet. Tim liest.", "english": "It rains. Tim reads."}, "Running text"),
]
SENTENCE = answered(
    {
        **{"id": 1, "text": "Breakfast", "text_id": 1, "published": True, **_WORDING},
        **{"playable": True, "starts_paragraph": True, "awaits_links": False, "doubt": ""},
        **{"edition": 0, "updated_at": TIME},
    }
)
CORRECTION = sent({"english": "Anna is drinking milk.", "edition": 0})

_SHOWN = [
    {"kind": kind, "text": text, "token": token, "answer": ""}
    for token, (kind, text) in enumerate(
        [("english", "Anna"), ("box", "trinkt"), ("box", "Milch"), ("english", ".")]
    )
]
_GUESSES = [{"token": 1, "text": ""}, {"token": 2, "text": "milk"}]
_CLUES = [{"kind": "translation", "foreign": "trinkt", "english": "drinks"}]
NEW_HIT = sent({"learner": "u17", "sentence": 1})
HIT = answered(
    {
        **{"id": 7, "learner": "u17", "sentence": 1, "next_round": 1, "shown": _SHOWN},
        **{"guesses_required": 1, "points": 0},
        **{"started_at": TIME, "finished_at": None, "updated_at": TIME},
    }
)
NEW_SUBMISSION = sent({"hit": 7, "round": 1, "guesses": _GUESSES})
SUBMISSION = answered(
    {
        **{"id": 12, "hit": 7, "learner": "u17", "sentence": 1, "round": 1, "shown": _SHOWN},
        "guesses": [
            _GUESSES[0]
            | {"foreign": "trinkt", "normal": "<BLANK>", "feedback": "blank", "points": 0},
            _GUESSES[1]
            | {"foreign": "Milch", "normal": "milk", "feedback": "correct", "points": 10},
        ],
        **{"clues": _CLUES, "points": 10, "created_at": TIME, "updated_at": TIME},
    }
)

_PAST = "2026-10-05T09:00:00Z"
_PLAYED = {
    **{"learner": "u17", "simulated": False, "started_at": _PAST, "finished_at": _PAST},
    "sentence": _WORDING | {"synonyms": [], "text": "Breakfast"},
    "submissions": [
        {
            **{"time": _PAST, "shown": _SHOWN, "clues": _CLUES},
            "guesses": [_GUESSES[0] | {"reference": "drinks"}, _GUESSES[1] | {"reference": "milk"}],
        }
    ],
}
_FLASH_CARD = {
    "learner": "u17",
    "sentence": _WORDING,
    "submissions": [{"time": "2026-10-06T09:00:00Z", "guesses": _GUESSES[1:]}],
}
PLAYED_HIT = answered(_PLAYED)
IMPORTS = [
    sent({"hits": [_PLAYED]}, "From an export"),
    sent({"hits": [_FLASH_CARD]}, "From another game"),
]
IMPORTED = answered({"submissions": 1, "already_here": 0, "hits": 1, "sentences": 0, "learners": 0})

_WEIGHTS = [{"feature": "spelling", "shared": 1.8, "own": 0.4}]
_EVIDENCE = {"little_evidence": False, "note": ""}
_PREDICTION = {
    **{**_PAIR, "model_version": 3, "context_pending": False},
    "words": [
        {
            **{"token": token, "foreign": foreign, "reference": english, "p_correct": chance},
            **{"p_blank": 0.05, "guesses": [{"word": english, "p": round(chance / 0.95, 2)}]},
        }
        for token, foreign, english, chance in [
            (1, "trinkt", "drinks", 0.57),
            (2, "Milch", "milk", 0.76),
        ]
    ],
}
PREDICTIONS = answered(
    {
        **{"results": [_PREDICTION | {"sentence": 1}], "next": None, "model_version": 3},
        **{**_EVIDENCE, "cluster": "A", "weights": _WEIGHTS},
    }
)
NEW_SENTENCE = sent(_WORDING)
NEW_PREDICTION = answered({**_PREDICTION, **_EVIDENCE, **_WORDING, "links_pending": False})
_CLUSTER = {"id": "A", "name": "Relies on spelling", "learners": ["u17"], "points_per_hit": 41.5}
CLUSTERS = answered(
    {"results": [_CLUSTER | {"weights": _WEIGHTS}], "next": None, "model_version": 3, "note": ""}
)

NEW_READING = sent({"learner": "u17", "text": 1})
MIXED_PAGE = answered(
    {
        **{"reading": 5, "text": 1, "page": 1, "pages": 1, "target": 85, "model_version": 3},
        **{"words": 2, "foreign_words": 1, "expected_misses": 0.24, "asked": []},
        "paragraphs": [
            [
                {"text": "Anna", "follows_space": True, "word": "", "meaning": ""},
                {"text": "drinks", "follows_space": True, "word": "", "meaning": ""},
                {"text": "Milch", "follows_space": True, "word": "0-2", "meaning": "milk"},
                {"text": ".", "follows_space": False, "word": "", "meaning": ""},
            ]
        ],
    }
)
ASKED_WORD = [
    sent({"word": "0-2"}),
    answered({"word": "0-2", "meaning": "milk"}),
]
FINISHED_PAGE = answered({"finished_at": TIME, "next_page": 2})
VOCABULARY_ENTRY = answered(
    {
        **{"forms": ["trinkt", "trinken"], "meanings": ["drinks", "drink"], "stage": "shaky"},
        **{"tries": 3, "right": 2, "met_at": TIME, "worth_revising": True},
    }
)
_SHARES = {"understood": 0.66, "foreign_share": 0.5}
DIFFICULTY = answered(
    {
        "up_to_date": True,
        "summary": {"learners": 1, **_SHARES, "unaided": 0},
        "results": [{"learner": "u17", **_SHARES, "hardest": ["trinkt"], "created_at": TIME}],
        "next": None,
    }
)
