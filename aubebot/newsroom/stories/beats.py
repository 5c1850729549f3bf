"""The list of stories for a beat, with those that match a watch first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from aubebot.common.errors import AubeBotError
from aubebot.newsroom import filters
from aubebot.newsroom.stories import listing
from aubebot.store import search, stories, watches
from aubebot.store.database import Database
from aubebot.store.stories import Choice

# A story that is still alive can match by an item from before the period.
_EARLIER = timedelta(days=7)

Watched = Mapping[str, Sequence[int]]  # items' ids, by the name of the watch that they match


@dataclass(frozen=True)
class Beat:
    """As it was typed. A story is on the beat when one of its items fits every part given."""

    query: str = ""
    tag: str = ""
    language: str = ""
    watch: str = ""


def watched_items(db: Database, known: Sequence[watches.Watch], hours: float) -> Watched:
    """Searched afresh, since a watch records nothing of what was there before it."""
    found = {}
    for watch in known:
        with suppress(AubeBotError):  # one whose tag or source has gone matches nothing
            found[watch.name] = _matches(db, watch.filters, hours)
    return found


def ranked(
    db: Database,
    beat: Beat,
    watched: Watched,
    hours: float,
    limit: int,
    offset: int = 0,
    choice: Choice = stories.EVERY_STORY,
) -> list[listing.Listed]:
    names: dict[int, list[str]] = defaultdict(list)
    for name, matches in watched.items():
        for story_id in stories.having(db, matches):
            names[story_id].append(name)
    among = choice.among
    if (item_ids := _on_the_beat(db, beat, hours)) is not None:
        on_the_beat = set(stories.having(db, item_ids))
        among = list(on_the_beat if among is None else on_the_beat.intersection(among))
    choice = replace(choice, among=among, first=list(names))
    listed = listing.ranked(db, hours, limit, offset, choice)
    return [replace(story, watches=names[story.id]) for story in listed]


def _on_the_beat(db: Database, beat: Beat, hours: float) -> Sequence[int] | None:
    """The ids of the items that fit. None when no beat is given."""
    wanted = []
    if beat.query or beat.tag or beat.language:
        wanted.append(filters.read(beat.query, tag=beat.tag, language=beat.language))
    if beat.watch:
        wanted.append(watches.named(db, beat.watch).filters)
    matches = [set(_matches(db, one, hours)) for one in wanted]
    return list(set.intersection(*matches)) if matches else None


def _matches(db: Database, wanted: search.Filters, hours: float) -> list[int]:
    since = datetime.now(UTC) - timedelta(hours=hours) - _EARLIER
    return search.ids(db, replace(wanted, since=since))
