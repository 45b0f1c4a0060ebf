"""Simulated learners who play over HTTP on a fixed schedule. They cost the host very little."""

import asyncio
import html
import json
import re
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from random import Random
from urllib.parse import urlencode

SECONDS_A_ROUND = 5
ARRIVING_SECONDS = 15  # The class opens the game during these, which are not measured.
_READING_SECONDS = 2  # From the last round of a sentence to asking for the next.
_PATIENCE_SECONDS = 20  # As in the game's script.
SHARE_RIGHT, _BLANK = 0.15, 0.07  # As in the sample course's simulated class.
_MISTYPED = 0.05


class Guesser:
    """Knows some answers. Otherwise it draws an English word, as often as the word is used."""

    def __init__(self, answers: dict[str, str], english: Sequence[str], right: float) -> None:
        self._answers, self._english, self._right = answers, english, right
        self._weights = list(accumulate(1 / (rank + 20) for rank in range(len(english))))

    def guesses(self, boxes: dict[int, str], random: Random) -> dict[int, str]:
        blanks = [token for token in boxes if random.random() < _BLANK][: len(boxes) // 2]
        return {t: "" if t in blanks else self._guess(word, random) for t, word in boxes.items()}

    def _guess(self, foreign: str, random: Random) -> str:
        [word] = random.choices(self._english, cum_weights=self._weights)
        if random.random() < self._right / (1 - _BLANK):
            word = self._answers.get(foreign, word)
        if random.random() < _MISTYPED:
            place = random.randrange(len(word))
            word = word[:place] + random.choice("aeinrst") + word[place + 1 :]
        return word


class Player(ABC):
    def __init__(self, port: int, headers: dict[str, str], course_path: str) -> None:
        self._port, self._headers, self.course_path = port, headers, course_path
        self.boxes: dict[int, str] = {}  # The foreign word of each, by token.
        self.round = 0

    @abstractmethod
    async def start(self) -> None:
        """Open the next sentence, or the one that is under way."""

    @abstractmethod
    async def submit(self, guesses: dict[int, str]) -> None: ...

    async def fetch(self, path: str, body: str = "", **headers: str) -> str:
        """Follows redirects. Each request has a new connection, as it does from most proxies."""
        data = body.encode()
        fields = self._headers | {"Host": "localhost", "Connection": "close"}
        fields |= {name.replace("_", "-"): value for name, value in headers.items()}
        lines = [f"{'POST' if data else 'GET'} {path} HTTP/1.0", f"Content-Length: {len(data)}"]
        lines += [*map(": ".join, fields.items()), "", ""]
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        try:
            writer.write("\r\n".join(lines).encode() + data)
            head, _, text = (await reader.read()).decode().partition("\r\n\r\n")
        finally:
            writer.close()
        if (status := head[9:12]) == "302":
            return await self.fetch(_found(r"(?i)\nlocation: (\S+)", head))
        if status not in ("200", "201"):
            raise OSError(f"status {status or 'missing'}")
        return text


class PagePlayer(Player):
    """Asks for what a browser with the game's script does, once it has the static files."""

    async def start(self) -> None:
        self._read(await self.fetch(f"{self.course_path}play/"))

    async def submit(self, guesses: dict[int, str]) -> None:
        form = {"csrfmiddlewaretoken": self._token, "round": self.round}
        form |= {f"guess-{token}": text for token, text in guesses.items()}
        page = await self.fetch(
            self._address,
            urlencode(form),
            Content_Type="application/x-www-form-urlencoded",
            X_Lingauge_Part="round",
        )
        self._read(page)

    def _read(self, page: str) -> None:
        self._address = _found(r'data-address="([^"]+)"', page)
        self._token = _found(r'name="csrfmiddlewaretoken" value="(\w+)"', page)
        self.round = int(_found(r'name="round" value="(\d*)"', page) or 0)
        labels = re.findall(r'<label for="guess-(\d+)"[^>]*>([^<]*)', page)
        self.boxes = {int(token): html.unescape(word) for token, word in labels}


class ApiPlayer(Player):
    """A program that draws the game itself, and so fetches the HIT after each round."""

    learner = ""

    async def start(self) -> None:
        self._read(await self._post("hits/", learner=self.learner))

    async def submit(self, guesses: dict[int, str]) -> None:
        typed = [{"token": token, "text": text} for token, text in guesses.items()]
        await self._post("submissions/", hit=self._hit, round=self.round, guesses=typed)
        self._read(await self.fetch(f"{self.course_path}hits/{self._hit}/"))

    async def _post(self, path: str, **body: object) -> str:
        address = self.course_path + path
        return await self.fetch(address, json.dumps(body), Content_Type="application/json")

    def _read(self, reply: str) -> None:
        hit = json.loads(reply)
        self._hit, self.round = hit["id"], hit["next_round"]
        self.boxes = {p["token"]: p["text"] for p in hit["shown"] if p["kind"] == "box"}


@dataclass
class Outcome:
    began: float  # When measuring did, by `time.time`.
    # By kind of action: seconds from when each was due until its last reply had been read.
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    acknowledged: int = 0  # Submissions, with those made while the class arrived.


async def play(players: Sequence[Player], guesser: Guesser, seconds: float) -> Outcome:
    outcome = Outcome(time.time() + ARRIVING_SECONDS)

    async def act(kind: str, due: float, action: Callable[[], Awaitable[None]]) -> bool:
        await asyncio.sleep(due - time.time())
        try:
            await asyncio.wait_for(action(), _PATIENCE_SECONDS)
        except (OSError, ValueError) as error:
            outcome.errors.append(f"{kind}: {error!r}")
            return False
        finally:
            outcome.waits[kind if due >= outcome.began else "arriving"].append(time.time() - due)
        return True

    async def one(player: Player, random: Random) -> None:
        async def submit() -> None:
            await player.submit(guesser.guesses(player.boxes, random))
            outcome.acknowledged += 1

        arrival = outcome.began - ARRIVING_SECONDS * random.random()
        is_ready = await act("next sentence", arrival, player.start)
        for due in count(arrival + _READING_SECONDS, SECONDS_A_ROUND):
            if due >= outcome.began + seconds:
                return
            is_ready = is_ready and await act("submission", due, submit) and bool(player.boxes)
            if not is_ready:
                is_ready = await act("next sentence", due + _READING_SECONDS, player.start)

    await asyncio.gather(*(one(player, Random(seed)) for seed, player in enumerate(players)))
    return outcome


def _found(pattern: str, text: str) -> str:
    if not (match := re.search(pattern, text)):
        raise ValueError(f"The reply has no {pattern}")
    return match[1]
