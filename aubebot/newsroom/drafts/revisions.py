"""Saving a draft. No save is refused and none overwrites another.

A save replaces the revision that it started from. Two that started from the same one, or the
drafts of two merged stories, both stay current: that is a conflict, which an editor settles.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from uuid import UUID, uuid4

from aubebot.newsroom.drafts import documents
from aubebot.newsroom.drafts.content import Citation, Content
from aubebot.newsroom.drafts.material import Material
from aubebot.store import drafts as store
from aubebot.store import stories
from aubebot.store.database import Database

_WORDS = ("headline", "standfirst", "text")


@dataclass(frozen=True)
class Save:
    content: Content
    author: str
    based_on: int | None = None
    sitting: UUID = field(default_factory=uuid4)  # one opening of the page
    serial: int = 0  # grows with each change in that page
    settles: Sequence[int] = ()  # other revisions that the editor saw, and that this replaces
    model: str | None = None


def save(db: Database, material: Material, change: Save) -> int | None:
    """Returns the revision that the page now stands on: None while there is nothing to keep."""
    with store.saving(db):
        story_id = stories.current_id(db, material.story_id)
        # A page may not have heard the answer to its last save, so the database says what it was.
        own = store.last_of_sitting(db, change.sitting)
        base = own or (store.get(db, change.based_on) if change.based_on else None)
        before = content_of(base, material) if base else Content()
        is_late = own and change.serial < own.serial
        if is_late or (change.content == before and not change.settles):
            return base.id if base else None

        based_on = base.id if base else None
        current = store.current(db, story_id)
        same = [row.id for row in current if content_of(row, material) == change.content]
        store.mark_replaced(db, story_id, [*same, *change.settles, *([base.id] if base else [])])
        if own and not (own.replaced or own.opened) and _only_adds(before, change.content):
            store.remove(db, own.id)  # or there would be a revision for every few words
            based_on = own.based_on
        choices = asdict(change.content)
        row = {name: choices.pop(name) for name in _WORDS} | {"tags": list(choices.pop("tags"))}
        row |= {"story_id": story_id, "based_on": based_on, "choices": choices}
        added: int = store.add(db, vars(change) | row).id
        return added


def content_of(row: Any, material: Material) -> Content:
    if row.headline is None:  # release 0.1.0 kept one document, generated lines included
        return documents.words_of(row.text, material.items)
    choices = dict(row.choices)
    choices["citations"] = [Citation(**citation) for citation in choices.get("citations", ())]
    for name in ("added", "dropped", "citations"):
        choices[name] = tuple(choices.get(name, ()))
    return Content(row.headline, row.standfirst, row.text, tuple(row.tags), **choices)


def joined(mine: Content, other: Content) -> Content:
    """Every word of both, the other's below."""
    headline, standfirst = mine.headline or other.headline, mine.standfirst or other.standfirst
    below = [words for words in (other.headline, other.standfirst) if words]
    parts = [mine.text, *(words for words in below if words not in (headline, standfirst))]
    if other.text != mine.text:
        parts.append(other.text)
    return replace(
        mine,
        headline=headline,
        standfirst=standfirst,
        text="\n\n".join(filter(None, parts)),
        tags=tuple(dict.fromkeys(mine.tags + other.tags)),
        citations=tuple(dict.fromkeys(mine.citations + other.citations)),
    )


def _only_adds(before: Content, after: Content) -> bool:
    """Nothing was deleted: each field is the same, or has one insertion."""
    for old, new in zip(_typed(before), _typed(after), strict=True):
        start = next((n for n, char in enumerate(old) if new[n : n + 1] != char), len(old))
        if not new[start:].endswith(old[start:]):
            return False
    return True


def _typed(content: Content) -> list[str]:
    citations = "".join(part for cited in content.citations for part in vars(cited).values())
    words = [getattr(content, name) for name in _WORDS]
    return [*words, ",".join(content.tags), content.typed_figure, citations]
