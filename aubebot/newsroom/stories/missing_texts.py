"""Which waiting pages would give a story of several publishers the texts that it lacks."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from aubebot.newsroom.stories.publishers import OPENING_CHARS, Item, mark_copies
from aubebot.store import backlog, stories
from aubebot.store.database import Database

ENOUGH_TEXTS = 3
_MOST_STORIES = 200  # the latest: more than any quota could serve, and quick to compare


def wanted_items(db: Database) -> list[int]:
    story_ids = backlog.stories_short_of_texts(db, ENOUGH_TEXTS, _MOST_STORIES)
    rows = stories.members(db, story_ids, OPENING_CHARS) if story_ids else []
    members = sorted((Item(*row) for row in rows), key=lambda item: item.story_id)
    wanted: list[int] = []
    load: Counter[int] = Counter()
    for _, story in groupby(members, key=lambda item: item.story_id):
        for item in _wanted_in(list(story), load):
            wanted.append(item.id)
            load[item.source_id] += 1
    return wanted


def _wanted_in(story: list[Item], load: Counter[int]) -> Iterator[Item]:
    """Each text and each site once. A source's quota is small, so the least loaded are chosen."""
    mark_copies(story)
    enough = min(ENOUGH_TEXTS, sum(item.independent for item in story))
    texts = {item.copy_of or item.id for item in story if item.body}
    sites = {item.site for item in story if item.body}
    waiting = [item for item in story if item.text_status == "pending"]
    for item in sorted(waiting, key=lambda item: load[item.source_id]):
        text = item.copy_of or item.id
        if len(texts) < enough and text not in texts and item.site not in sites:
            texts.add(text)
            sites.add(item.site)
            yield item
