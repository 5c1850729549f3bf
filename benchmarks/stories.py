"""Grouping beside its baselines on labelled headlines, and on real feeds, which should stay apart.

Every constant was chosen on 1 to 25 July; the figures that count are those of 26 and 27 July.
"""

import gzip
import json
import os
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from aubebot.newsroom.stories import meaning
from aubebot.newsroom.stories.grouping import group_new
from aubebot.reading.feeds.feed import read_feed
from aubebot.reading.text import shortened
from aubebot.store.database import Database
from benchmarks import _story_baselines as baselines
from benchmarks._installation import installation

TUNING = {"1-20 July": (1, 20), "21-24 July (one giant story)": (21, 24), "25 July": (25, 25)}
HELD_OUT = (26, 27)
FEW = 20  # items at a time, as when grouping follows each crawl
COLUMNS = ("source_id", "url", "title", "summary", "language", "published_at", "collected_at")
Rows = Sequence[dict[str, Any]]


def headlines(shared: Path, first: int, last: int) -> Rows:
    with gzip.open(shared / "stories" / "og2021.jsonl.gz") as file:
        labelled = [json.loads(line) for line in file]
    rows = []
    for row in labelled:
        date = datetime.fromisoformat(row["published_at"])
        if first <= date.day <= last:
            dates = {"published_at": date, "collected_at": date, "day": date.timestamp() / 86400}
            bare = {"source_id": 1, "url": None, "summary": "", "language": row["lang"]}
            rows.append(row | dates | bare)
    return rows


def real_entries(shared: Path) -> Rows:
    now = datetime.now(UTC)
    rows = []
    for number, path in enumerate(sorted((shared / "real-feeds").glob("*.gz")), 1):
        body, url = gzip.decompress(path.read_bytes()), f"https://feed{number}.example/"
        for entry in read_feed(body, url, "application/xml", limit=40, now=time.time()).entries:
            values = (entry.url, entry.title, shortened(entry.summary or entry.text))
            values += (entry.language, entry.published_at, now)
            rows.append(dict(zip(COLUMNS, (number, *values), strict=True)))
    return rows


def grouped(db: Database, rows: Rows, model: meaning.Model | None, step: int = 0) -> list[int]:
    """The story of each row, as the product stores it, given all at once or `step` at a time."""
    db.execute("TRUNCATE items, stories, story_traits")
    step = step or len(rows)
    with patch.object(meaning, "installed_model", lambda: model):
        for first in range(0, len(rows), step):
            columns = ", ".join(COLUMNS)
            with db.cursor().copy(f"COPY items ({columns}, text_status) FROM STDIN") as copy:
                for row in rows[first : first + step]:
                    copy.write_row([*(row[name] for name in COLUMNS), "unrequested"])
            group_new(db)
    found = [row.story_id for row in db.execute("SELECT story_id FROM items ORDER BY id")]
    assert len(found) == len(rows) and None not in found
    return found


def remembering(model: meaning.Model) -> meaning.Model:
    """Each headline is embedded once, however many measurements use it."""
    vectors: dict[str, np.ndarray] = {}

    def embed(texts: Sequence[str]) -> np.ndarray:
        if missing := list(set(texts) - set(vectors)):
            vectors.update(zip(missing, model.embed(missing), strict=True))
        return np.array([vectors[text] for text in texts])

    return meaning.Model(model.name, embed)


def column(rows: Rows, name: str) -> list[Any]:
    return [row[name] for row in rows]


def report(name: str, found: Sequence[int], rows: Rows, against: float | None = None) -> float:
    f1, precision, recall = baselines.b_cubed(found, column(rows, "story"))
    margin = "" if against is None else f"  {f1 - against:+.3f}"
    print(f"  {name:46} F1 {f1:.3f}  precision {precision:.3f}  recall {recall:.3f}{margin}")
    return f1


def best_threshold(periods: Sequence[tuple[Rows, np.ndarray]], per_day: float) -> float:
    def score(join_at: float) -> float:
        return sum(
            baselines.b_cubed(
                baselines.in_arrival_order(cosines, column(rows, "day"), join_at, per_day),
                column(rows, "story"),
            )[0]
            for rows, cosines in periods
        )

    return max((0.14, 0.16, 0.18, 0.2, 0.22, 0.24, 0.26, 0.28, 0.3), key=score)


def quality(db: Database, shared: Path, model: meaning.Model | None) -> None:
    periods = {}
    for name, days in (TUNING | {"26-27 July, HELD OUT": HELD_OUT}).items():
        rows = headlines(shared, *days)
        periods[name] = rows, baselines.ngram_cosines(column(rows, "title"))
    tuning = [periods[name] for name in TUNING]
    thresholds = {per_day: best_threshold(tuning, per_day) for per_day in (0, 0.1)}
    for name, (rows, cosines) in periods.items():
        print(f"{name}: {len(rows)} headlines")
        days = column(rows, "day")
        better = max(
            report(
                f"baseline: n-grams at {join_at}, less {per_day} a day",
                baselines.in_arrival_order(cosines, days, join_at, per_day),
                rows,
            )
            for per_day, join_at in thresholds.items()
        )
        report("AubeBot", grouped(db, rows, None), rows, better)
        if name in TUNING:
            continue
        report(f"AubeBot, {FEW} items at a time", grouped(db, rows, None, FEW), rows, better)
        if model:
            vectors = model.embed(column(rows, "title"))
            likeness = baselines.hybrid(cosines, vectors, column(rows, "lang"))
            found = baselines.in_arrival_order(likeness, days, 0.3, 0.1)
            hybrid = report("baseline: hybrid", found, rows)
            report("AubeBot, semantic", grouped(db, rows, model), rows, hybrid)
            found = grouped(db, rows, model, FEW)
            report(f"AubeBot, semantic, {FEW} items at a time", found, rows, hybrid)


def apart(db: Database, shared: Path, model: meaning.Model | None) -> None:
    dated = real_entries(shared)
    chance = random.Random(0)
    one_day = [
        row | {"published_at": row["collected_at"] - timedelta(hours=chance.uniform(0, 24))}
        for row in dated
    ]
    print(f"Real feeds: {len(dated)} entries")
    for name, rows in (("their own dates", dated), ("all dated within one day", one_day)):
        for method, used in {"AubeBot": None, **({"semantic": model} if model else {})}.items():
            found = grouped(db, rows, used)
            sizes, feeds = Counter(found), defaultdict(set)
            for story, row in zip(found, rows, strict=True):
                feeds[story].add(row["source_id"])
            alone = list(sizes.values()).count(1) / len(rows)
            print(
                f"  {name + ', ' + method:46} {alone:.1%} alone, largest story "
                f"{max(sizes.values())}, {sum(len(f) > 1 for f in feeds.values())} across feeds"
            )
            assert alone > 0.8


def main(shared: Path) -> None:
    model = meaning.installed_model()
    if not model:
        off = find_spec("sentence_transformers") and os.environ.get("AUBEBOT_SEMANTIC_MODEL")
        print(f"The semantic extra is {'off' if off else 'not installed'}, and is not measured.")
    with installation() as robot:
        robot.add(*(f"https://feed{number}.example/" for number in range(1, 101)))
        model = model and remembering(model)
        quality(robot.db, shared, model)
        apart(robot.db, shared, model)
