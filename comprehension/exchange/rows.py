"""The format in which play is exchanged. A row is one HIT, and holds no ID of this site's."""

import json
from datetime import datetime
from typing import Any, NotRequired, TypedDict, cast

from comprehension.engine.macaronic import ClueKind, PieceKind


class SynonymRow(TypedDict):
    token: int
    english: str


class SentenceRow(TypedDict):
    foreign: str
    english: NotRequired[str]
    links: NotRequired[str]
    synonyms: NotRequired[list[SynonymRow]]
    text: NotRequired[str]


class PieceRow(TypedDict):
    kind: PieceKind
    text: str
    token: int
    answer: NotRequired[str]


class GuessRow(TypedDict):
    token: int
    text: str
    reference: NotRequired[str]


class ClueRow(TypedDict):
    kind: ClueKind
    foreign: str
    english: NotRequired[str]


class RoundRow(TypedDict):
    time: datetime
    shown: NotRequired[list[PieceRow]]
    guesses: list[GuessRow]
    clues: NotRequired[list[ClueRow]]


class HitRow(TypedDict):
    learner: str
    simulated: NotRequired[bool]
    sentence: SentenceRow
    started_at: NotRequired[datetime]
    finished_at: NotRequired[datetime | None]
    submissions: list[RoundRow]


def typed_in(played: RoundRow) -> dict[int, str]:
    return {guess["token"]: guess["text"] for guess in played["guesses"]}


def boxes_in(played: RoundRow) -> list[int]:
    """In displayed order."""
    if "shown" not in played:
        return sorted(typed_in(played))
    return [piece["token"] for piece in played["shown"] if piece["kind"] == "box"]


def to_json(row: HitRow) -> dict[str, Any]:
    """Django's own encoder would drop the microseconds, by which a round is known again."""
    return json.loads(json.dumps(row, default=datetime.isoformat))


def from_json(row: dict[str, Any]) -> HitRow:
    for part in (row, *row["submissions"]):
        for field in ("started_at", "finished_at", "time"):
            if part.get(field):
                part[field] = datetime.fromisoformat(part[field])
    return cast(HitRow, row)
