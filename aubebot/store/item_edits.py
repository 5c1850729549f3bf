"""Bring stored items into line with their edited entries, and keep what they said before."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

from aubebot.reading.feeds.corrections import is_correction
from aubebot.store.database import Database
from aubebot.store.item_row import Row

_FOLLOWED = (
    *("guid", "url", "title", "summary", "published_at", "announced_at", "published_on"),
    *("authors", "categories", "publisher", "publisher_site", "final_url", "page_url"),
    *("reference", "ends_on", "attachments", "body", "feed_chars", "text_status", "text_reason"),
    "updated_at",
)
_TEXT = ("body", "feed_chars", "text_status", "text_reason")


def apply(db: Database, edits: Mapping[int, Row], now: datetime) -> None:
    """No edit makes an item wait for its page again, or undoes a no or an erasure."""
    stored = db.execute(
        f"""SELECT id, collected_at, {", ".join(_FOLLOWED)},
                   EXISTS (SELECT FROM pages WHERE pages.url = page_url) AS page_was_asked
            FROM items WHERE id = ANY(%s) AND coalesce(text_reason, '') !~ '^erased'
            ORDER BY id FOR NO KEY UPDATE""",
        [list(edits)],
    ).fetchall()
    changes, revisions = [], []
    for item in stored:
        row = edits[item.id]
        values = item._asdict() | _edited(item, row, now)
        if _is_reworded(item, row):
            revisions.append((item.id, item.title, item.summary, now))
            values["updated_at"] = now
        elif item.body and values["body"] and is_correction(item.body, values["body"]):
            values["updated_at"] = now
        if values != item._asdict():
            changes.append(values)
    assignments = ", ".join(f"{name} = %({name})s" for name in _FOLLOWED)
    with db.cursor() as cursor:
        if changes:
            cursor.executemany(f"UPDATE items SET {assignments} WHERE id = %(id)s", changes)
        if revisions:
            cursor.executemany("INSERT INTO item_revisions VALUES (%s, %s, %s, %s)", revisions)


def _edited(item: Any, row: Row, now: datetime) -> dict[str, Any]:
    """The columns that take the entry's values."""
    values = asdict(row)
    del values["language"]  # the page's own may have replaced it
    is_future = row.published_at is not None and row.published_at > now
    values["announced_at"] = row.published_at if is_future else None
    if is_future:
        values["published_at"] = item.collected_at
    if not _takes_text(item, row):
        values |= {name: getattr(item, name) for name in _TEXT}
    if item.text_status != "unrequested" or item.page_was_asked or not row.page_url:
        del values["page_url"]
    if item.final_url and row.publisher == row.publisher_site:  # its redirects told more
        del values["publisher"], values["publisher_site"]
    elif item.final_url:
        del values["publisher_site"]
    return values


def _takes_text(item: Any, row: Row) -> bool:
    """A reservation deletes no text that is stored, and a text that was dropped stays so."""
    if item.text_status in ("page", "paywalled", "reserved"):
        return False
    if (item.text_reason or "").startswith("its text was dropped"):
        return False
    return row.text_status == "feed" or (row.text_status == "reserved" and item.body is None)


def _is_reworded(item: Any, row: Row) -> bool:
    if not item.title and not item.summary:
        return False  # its words had been dropped
    # A notice that was stored without its facts gains them in its summary.
    had_facts = item.reference or item.ends_on or item.attachments or item.categories
    has_facts = row.reference or row.ends_on or row.attachments or row.categories
    is_completed = has_facts and not had_facts and row.summary.startswith(item.summary)
    return is_correction(item.title, row.title) or (
        not is_completed and is_correction(item.summary, row.summary)
    )
