"""Stories as an editor sees and corrects them."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from typing import Any

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.stories.publishers import OPENING_CHARS, Item, mark_copies
from aubebot.newsroom.words import plain_words
from aubebot.store import stories as store
from aubebot.store.database import Database

_LARGEST_ID = 2**63 - 1
_LOCK_WAIT_SECONDS = 5


class NoSuchStory(AubeBotError):
    """No item has that story id."""


@dataclass(frozen=True)
class Listed:
    id: int
    title: str
    url: str | None
    publishers: int  # independent ones
    pace: int  # how many of them joined in the last six hours
    score: float
    first_at: datetime
    last_at: datetime
    last_on: date | None  # the day of the last item, when its feed gave no time
    items: int
    item_ids: list[int]
    sources: list[str]
    languages: list[str]
    watches: list[str] = field(default_factory=list)  # those that it matches, for beats.py to say


@dataclass(frozen=True)
class Story:
    id: int
    items: list[Item]  # oldest first

    @property
    def publishers(self) -> int:
        return sum(item.independent for item in self.items)

    @property
    def lead(self) -> Item:
        """The item whose headline has most in common with the others."""
        if len(self.items) < 3:
            return self.items[0]
        headlines = [{w for w in plain_words(item.title) if len(w) > 3} for item in self.items]
        users: dict[str, int] = defaultdict(int)
        for item, words in zip(self.items, headlines, strict=True):
            for word in words:
                users[word] += item.copy_of is None
        typical = [sum(users[word] - 1 for word in words) / (len(words) + 4) for words in headlines]
        return self.items[typical.index(max(typical))]

    @property
    def title(self) -> str:
        return self.lead.title


def ranked(
    db: Database,
    hours: float = 24,
    limit: int | None = 50,
    offset: int = 0,
    choice: store.Choice = store.EVERY_STORY,
) -> list[Listed]:
    """The stories with an item in the last `hours`, by independent publishers and pace."""
    rows = store.ranked(db, hours, limit, offset, choice)
    if changed := [row.id for row in rows if row.items != row.tallied or row.title is None]:
        _tally(db, changed)  # by a takedown, with their source, or in SQL
        rows = store.ranked(db, hours, limit, offset, choice)
    names = [one.name for one in fields(Listed) if one.name != "watches"]
    return [
        Listed(*(getattr(row, name) for name in names)) for row in rows if row.title is not None
    ]


def load(db: Database, story_id: int) -> Story:
    """The id of a story that was merged gives the story that it became part of."""
    if 0 <= story_id <= _LARGEST_ID:
        for story in _load(db, [store.current_id(db, story_id)]):
            return story
    raise NoSuchStory(_("There is no story %(id)s.", id=story_id) + " See: aubebot stories")


def merge(db: Database, story_id: int, others: Sequence[int]) -> int:
    """Move the items of `others` into the story. Returns its id."""
    with store.turn(db):
        target = load(db, story_id).id
        stories = [load(db, other) for other in others]
        item_ids = [item.id for story in stories if story.id != target for item in story.items]
        if not item_ids:
            raise AubeBotError(
                _("Nothing to merge: these are all story %(id)s already.", id=target)
            )
        return _put(db, item_ids, target)


def split(db: Database, story_id: int, item_ids: Sequence[int]) -> int:
    """Make a new story of some of a story's items. Returns its id."""
    with store.turn(db):
        story = load(db, story_id)
        members = {item.id for item in story.items}
        if strangers := sorted(set(item_ids) - members):
            raise AubeBotError(
                _("Item %(item)s is not in story %(id)s.", item=strangers[0], id=story.id)
            )
        if not 0 < len(set(item_ids)) < len(members):
            raise AubeBotError(
                _("To split story %(id)s, choose some of its items but not all.", id=story.id)
            )
        return _put(db, item_ids, store.new_ids(db, 1)[0])


def move(db: Database, item_ids: Sequence[int], story_id: int) -> int:
    """Put items, grouped or not, in a story. Returns its id."""
    with store.turn(db):
        return _put(db, item_ids, load(db, story_id).id)


def tally_stale(db: Database) -> None:
    """Count again the stories whose items changed. The caller has the turn."""
    while story_ids := store.stale(db, 500):
        _tally(db, story_ids)


def _put(db: Database, item_ids: Sequence[int], target: int) -> int:
    """All of the items or none, giving way to a crawl that is writing one of them."""
    before = store.of_items(db, [item_id for item_id in item_ids if abs(item_id) <= _LARGEST_ID])
    if missing := sorted(set(item_ids) - set(before)):
        raise AubeBotError(_("There is no item %(id)s.", id=missing[0]))
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    while not store.move_all(db, before, target):
        if time.monotonic() > deadline:
            raise AubeBotError(_("One of the items is being written. Nothing changed: try again."))
        time.sleep(0.05)
    tally_stale(db)
    return target


def _load(db: Database, story_ids: Sequence[int], body_chars: int | None = None) -> list[Story]:
    members = defaultdict(list)
    for row in store.members(db, story_ids, body_chars):
        members[row.story_id].append(Item(*row))
    for items in members.values():
        mark_copies(items)
    return [Story(story_id, items) for story_id, items in members.items()]


def _tally(db: Database, story_ids: Sequence[int]) -> None:
    empty: dict[str, Any] = {
        "items": 0,
        "lead_id": None,
        "reports": [],
        "first_at": None,
        "last_at": None,
    }
    tallies: dict[int, dict[str, Any]] = {id_: empty | {"id": id_} for id_ in story_ids}
    for story in _load(db, story_ids, OPENING_CHARS):
        tallies[story.id] |= {
            "items": len(story.items),
            "lead_id": story.lead.id,
            "reports": [item.date for item in story.items if item.independent],
            "first_at": story.items[0].date,
            "last_at": story.items[-1].date,
        }
    store.save_tallies(db, list(tallies.values()))
