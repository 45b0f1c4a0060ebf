"""The sample course's model-written sentences, as benchmarks need them."""

import csv
from pathlib import Path

STORIES = Path(__file__).parent.parent / "sample" / "content" / "stories.csv"


def sample_stories() -> list[dict[str, str]]:
    return list(csv.DictReader(STORIES.read_text(encoding="utf-8").splitlines()))


def write_news_length_sentences(path: Path) -> None:
    """Some sentences alone and all joined in pairs, so that a HIT is as long as the paper's."""
    rows = [[row[name] for name in ("foreign", "english", "links")] for row in sample_stories()]
    joined = []
    for first, second in zip(rows[::2], rows[1::2], strict=False):
        shifts = len(first[0].split()), len(first[1].split())
        links = (
            "-".join(
                str(int(end) + shift) for end, shift in zip(link.split("-"), shifts, strict=True)
            )
            for link in second[2].split()
        )
        joined.append(
            [f"{a} {b}" for a, b in zip(first, [*second[:2], " ".join(links)], strict=True)]
        )
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["foreign", "english", "links"], *rows[::2], *joined])
