"""Give each new item a story. An item that has one is never moved, so ids and corrections last."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from aubebot.newsroom.stories.listing import tally_stale
from aubebot.store import features, stories
from aubebot.store.database import Database

# New items are compared with these alone, so their cost does not grow with the archive.
WINDOW = timedelta(days=7)
WINDOW_ITEMS = 20_000
BATCH_ITEMS = 2_000
_ROWS_LOCKED = 100  # at a time: the longest that a crawl can wait is one such statement


def group_new(db: Database, progress: Callable[[int], None] | None = None) -> int:
    """Group the items that have no story. Returns how many."""
    done = 0
    # After a long pause, today's stories do not wait for the archive's.
    for last_id in dict.fromkeys([stories.before_newest_ungrouped(db, WINDOW_ITEMS), 0]):
        while batch := stories.ungrouped(db, last_id, BATCH_ITEMS):
            done += _group(db, batch)
            last_id = batch[-1].id
            if progress and len(batch) == BATCH_ITEMS:
                progress(done)
    stories.adopt_unknown(db, BATCH_ITEMS)
    if stories.stale(db, 1):  # those, or some left by a grouping that was cut off
        with stories.turn(db):
            tally_stale(db)
    return done


def _group(db: Database, batch: list[Any]) -> int:
    from aubebot.newsroom.stories.features import Features, describe
    from aubebot.newsroom.stories.matching import match
    from aubebot.newsroom.stories.meaning import installed_model

    model = installed_model()
    name = model.name if model else None
    described = describe(batch, model)  # slow with a model, so an editor is not kept waiting
    collected = [item.collected_at for item in batch]
    with stories.turn(db):
        now_in = stories.of_items(db, [item.id for item in batch])
        new = [item for item in described if now_in.get(item.item_id, 0) is None]
        if not new:
            return 0
        rows = features.between(db, min(collected) - WINDOW, max(collected) + WINDOW, name)
        found = match(list(map(Features._make, rows)), new)
        founded = sorted({story for story in found.values() if story < 0}, reverse=True)
        ids = dict(zip(founded, stories.new_ids(db, len(founded)), strict=True))
        pairs = [(item_id, ids.get(story, story)) for item_id, story in found.items()]
        features.save(db, new, name, WINDOW_ITEMS)
        done = sum(
            len(stories.assign(db, dict(pairs[first : first + _ROWS_LOCKED])))
            for first in range(0, len(pairs), _ROWS_LOCKED)
        )
        tally_stale(db)
    return done
