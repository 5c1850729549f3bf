"""An editor asks for an item's page."""

from typing import Any, NamedTuple

from aubebot.common import addresses
from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import page_key
from aubebot.policy import Policy
from aubebot.reading.links import clean_link
from aubebot.store import exclusions, pages
from aubebot.store.database import Database, one


class Decision(NamedTuple):
    item_id: int
    granted: bool  # the text is there, or the next run will try
    message: str


def request(db: Database, policy: Policy, url_or_id: str | int) -> list[Decision]:
    """Put the page at the front of the backlog, if the promises allow it. One decision an item."""
    return [_request(db, policy, item) for item in _items(db, str(url_or_id).strip())]


def _items(db: Database, text: str) -> list[Any]:
    query = """SELECT items.id, items.url, page_url, text_status, text_reason, feed_chars, state
               FROM items JOIN sources ON sources.id = source_id WHERE {} ORDER BY items.id"""
    if text.isascii() and text.isdecimal() and len(text) < 19:
        found = db.execute(query.format("items.id = %s"), [int(text)]).fetchall()
    else:
        try:
            key = page_key(addresses.typed(text))
        except ValueError as error:
            raise AubeBotError(
                f"{text!r} is neither an item's id nor an address: {error}."
            ) from None
        urls = [key, text, clean_link(text, key) or key]
        where = "items.url = ANY(%s) OR page_url = %s"
        found = db.execute(query.format(where), [urls, key]).fetchall()
    if not found:
        raise AubeBotError(f"No item is {text}. The robot opens only what a feed has published.")
    return found


def _request(db: Database, policy: Policy, item: Any) -> Decision:
    if item.text_status in ("feed", "page"):
        return Decision(item.id, True, "its text is already stored")
    if obstacle := _obstacle(db, policy, item):
        return Decision(item.id, False, obstacle)
    with db.transaction():
        db.execute(
            """UPDATE items SET text_status = 'pending', text_reason = NULL, requested_at = now()
               WHERE id = %s AND text_status = %s""",
            [item.id, item.text_status],
        )
        pages.share(db, [item.page_url])
    status = one(db, "SELECT text_status FROM items WHERE id = %s", [item.id])
    if status == "pending":
        return Decision(item.id, True, "its page is first in line for the next run")
    return Decision(item.id, status == "page", f"its page was asked for before: now {status}")


def _obstacle(db: Database, policy: Policy, item: Any) -> str | None:
    may_wait = item.text_status in ("pending", "unrequested", "expired", "disallowed")
    if not may_wait or item.page_url is None or item.text_reason == exclusions.ERASED:
        return f"it stays {item.text_status}: {item.text_reason}"
    if policy.read_pages == "short-summary" and item.feed_chars >= policy.short_summary_chars:
        return "the policy opens a page only when the feed's text is short"
    if not (policy.pages_total and policy.pages_per_source):
        return "the policy opens no pages"
    if target := exclusions.in_force(db).covering(item.page_url):
        return f"the operator has excluded {target}"
    if item.state != "active":
        return f"its source is {item.state}"
    return None
