"""Give each new item a story. An item that has one is never moved, so ids and corrections last."""

from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from aubebot.newsroom.stories import tally_stale
from aubebot.store import stories, traits
from aubebot.store.database import Database

if TYPE_CHECKING:
    from aubebot.newsroom.meaning import Model

# New items are compared with these alone, so their cost does not grow with the archive.
WINDOW = timedelta(days=7)
WINDOW_ITEMS = 20_000
BATCH_ITEMS = 2_000
_ROWS_LOCKED = 100  # at a time: the longest that a crawl can wait is one such statement


def group_new(
    db: Database, limit: int | None = None, progress: Callable[[int], None] | None = None
) -> int:
    """Group the items that have no story, or the first `limit` of them. Returns how many."""
    done = last_id = 0
    while True:
        size = BATCH_ITEMS if limit is None else min(BATCH_ITEMS, limit - done)
        with stories.turn(db):
            if batch := stories.ungrouped(db, last_id, size):
                from aubebot.newsroom.meaning import installed_model

                done += _group(db, batch, installed_model())
            tally_stale(db)
        if len(batch) < BATCH_ITEMS:
            return done
        last_id = batch[-1].id
        if progress:
            progress(done)


def _group(db: Database, batch: list[Any], model: "Model | None") -> int:
    from aubebot.newsroom.matching import match
    from aubebot.newsroom.traits import Traits, describe

    name = model.name if model else None
    start = min(item.collected_at for item in batch) - WINDOW
    known = list(map(Traits._make, traits.since(db, start, name)))
    new = describe(batch, model)
    found = match(known, new)
    founded = sorted({story for story in found.values() if story < 0}, reverse=True)
    ids = dict(zip(founded, stories.new_ids(db, len(founded)), strict=True))
    pairs = [(item_id, ids.get(story, story)) for item_id, story in found.items()]
    traits.save(db, new, name, WINDOW_ITEMS)
    return sum(
        len(stories.assign(db, dict(pairs[first : first + _ROWS_LOCKED])))
        for first in range(0, len(pairs), _ROWS_LOCKED)
    )
