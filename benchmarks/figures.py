"""The key figure of technology headlines: how often it is wrong, and how often it is found.

The headlines are invented, or are in real-feeds/, and are model-labelled. A row has the language,
the headline (or FILE#NUMBER), and each figure that would be right, with | between them.
"""

import gzip
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

from aubebot.newsroom.drafts.figures import key_figure
from aubebot.reading.feeds.feed import read_feed

DATA = Path(__file__).with_name("data")


def labelled(name: str) -> list[tuple[str, str, list[str]]]:
    rows = [line.split("\t") for line in (DATA / f"figures-{name}.tsv").read_text().splitlines()]
    return [(language, title, right.split("|") if right else []) for language, title, right in rows]


def shown(title: str, language: str) -> str | None:
    item = SimpleNamespace(id=1, title=title, language=language, publisher="", copy_of=None)
    item.summary, item.body, item.updated_at = "", None, None
    figure = key_figure([item])
    return figure and figure.text


def real_titles(path: Path) -> list[str]:
    now = datetime.now(UTC).timestamp()
    body = gzip.decompress(path.read_bytes())
    feed = read_feed(body, "https://feed.example/", "", limit=10_000, now=now, memory=b"")
    return sorted({entry.title for entry in feed.entries})


def main(shared: Path) -> None:
    for name in ("tuning", "held-out"):
        rows = labelled(name)
        wrong = found = 0
        for language, title, right in rows:
            if ".gz#" in title:
                file, number = title.split("#")
                title = real_titles(shared / "real-feeds" / file)[int(number)]
            figure = shown(title, language)
            wrong += figure is not None and figure not in right
            found += figure in right
            if figure not in (right or [None]):
                print(f"    {title!r}: {figure!r}, not {right}")
        having = sum(bool(right) for _, _, right in rows)
        print(f"{name}: {wrong} of {len(rows)} wrong; found for {found} of {having} that have one")
