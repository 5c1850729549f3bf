"""What happened to a source or an item, for an editor. `aubebot why` tells the operator more."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from aubebot.common.addresses import host_of
from aubebot.common.language import _
from aubebot.common.url_keys import page_key
from aubebot.newsroom.desk import reasons
from aubebot.store import history, pages
from aubebot.store.database import Database

_LAST_REQUESTS = 10


class Event(NamedTuple):
    at: datetime
    text: str


def of_source(db: Database, source: Any) -> list[Event]:
    names = [host_of(url) for url in (source.url, source.added_url, source.validated_url) if url]
    dated = [
        (source.added_at, _("Added as %(url)s", url=source.added_url)),
        (source.edited_at, _("Given the address %(url)s", url=source.edited_url)),
        (source.moved_at, _("Moved by its publisher to %(url)s", url=source.url)),
        (source.adopted_at, _("Took the feed that its home page names.")),
        (source.last_new_at, _("Last brought a new item.")),
        (source.overflowed_at, _("More entries came at once than one read takes.")),
        (source.last_tried_at if source.misses else None, reasons.of_read(source.last_error)),
        (source.closed_at, _("Closed.")),
        (source.removed_at, _("It was taken off the list.")),
    ]
    return _in_order(dated, history.last_requests(db, names, [], _LAST_REQUESTS, source.id))


def of_item(db: Database, item: Any) -> list[Event]:
    first = [page_key(item.page_url)] if item.page_url else []
    hops = [page.address or page.url for page in pages.chains(db, first)]
    dated = [
        (None if item.published_on else item.published_at, _("Published, by the feed’s date.")),
        (item.collected_at, _("Collected from %(source)s.", source=item.source)),
        (item.requested_at, _("An editor asked for its page.")),
        (item.updated_at, _("Changed by its publisher.")),
        (item.withdrawn_at, _("Withdrawn from its board.")),
    ]
    return _in_order(dated, history.page_requests(db, first + hops))


def answer_to(request: Any) -> str:
    """What came of a row of the ledger."""
    if fault := request.refusal or request.error:
        return reasons.of_read(fault) or _("No usable answer came.")
    if request.status is None:
        return _("No answer yet.")
    if request.status == 304:
        return _("Nothing had changed.")
    if request.status >= 400:
        return reasons.of_read(f"HTTP {request.status}")
    return _("The site pointed to another address.") if request.status >= 300 else _("Received.")


def _in_order(dated: Iterable[tuple[datetime | None, str]], requests: Iterable[Any]) -> list[Event]:
    events = [Event(at, text) for at, text in dated if at and text]
    for request in requests:
        asked = _("Asked for the feed.") if request.kind == "feed" else _("Asked for the page.")
        events.append(Event(request.started_at, f"{asked} {answer_to(request)}"))
    return sorted(events, key=lambda event: event.at, reverse=True)
