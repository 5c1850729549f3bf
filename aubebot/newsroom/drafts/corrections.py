"""Find what has changed in the sources of published articles, and tell of it."""

from collections.abc import Collection
from functools import cache
from typing import Any

from aubebot.common.exclusions import Exclusions
from aubebot.store import corrections as store
from aubebot.store import exclusions, notifications, publications
from aubebot.store.database import Database

_TOLD = "correction "


def find(db: Database) -> None:
    """Bring the open corrections up to date. Only the items that changed are read."""
    with store.turn(db):
        covering = cache(exclusions.in_force(db).covering)
        due = []
        for citation in publications.citations(db):
            target = next(filter(None, map(covering, citation.addresses)), None)
            if (version := f"{citation.version} {target}") != citation.compared:
                due.append((citation, target, version))
        if not due:
            return
        # Reading figures is slow to import, and every run ends here.
        from aubebot.newsroom.drafts import comparing, material

        items = material.items_by_id(db, {citation.item_id for citation, _, _ in due})
        by_id = {item.id: item for item in items}
        for citation, target, version in due:
            if (item := by_id.get(citation.item_id)) or citation.version == "deleted":
                changes = list(comparing.changes(citation.known, item, target))
                store.replace_open(db, citation, version, changes)


def queue_notifications(db: Database) -> None:
    """Find corrections, and have each told once at the operator's addresses."""
    find(db)
    with store.turn(db):
        keyed = {f"{_TOLD}{correction.id}": correction for correction in store.listing(db)}
        notifications.forget_keys(db, _TOLD, kept=list(keyed))
        for key, correction in keyed.items():
            body = "\n  ".join([correction.url, *told(correction)])
            notifications.queue(db, "Published articles may need a correction", body, key)


def handle(db: Database, correction_id: int, editor: str) -> bool:
    """False if it is not open: it was handled, or the source has changed again."""
    with store.turn(db):
        return 0 < correction_id < 2**63 and store.handle(db, correction_id, editor)


def articles_citing(db: Database, target: str, item_ids: Collection[int]) -> list[str]:
    """The addresses of the articles that cite these items, or anything that `target` covers."""
    covering, ids = Exclusions([target]).covering, set(item_ids)
    citing = (
        citation.article
        for citation in publications.citations(db)
        if citation.item_id in ids or any(map(covering, citation.addresses))
    )
    return list(dict.fromkeys(citing))


def told(correction: Any) -> list[str]:
    """A row of the listing, in a few lines."""
    source = f"{correction.publisher} ({correction.source_url or f'item {correction.item_id}'})"
    happened = {
        "headline": "changed its headline",
        "figure": "changed its figure",
        "erased": "was erased",
        "excluded": "was excluded",
    }[correction.kind]
    return [
        f"{source} {happened}.",
        f"before: {correction.before}",
        f"after: {correction.after or 'nothing'}",
    ]
