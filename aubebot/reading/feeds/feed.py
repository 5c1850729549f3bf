"""A feed's bytes, as the entries that are new or edited since its last read."""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from aubebot.common import limits
from aubebot.reading.charset import as_utf8
from aubebot.reading.feeds import memory as records
from aubebot.reading.feeds.entry import Entry, cleaned, guid_of, title_of
from aubebot.reading.feeds.entry_filter import EntryFilter
from aubebot.reading.feeds.json_feed import read_json
from aubebot.reading.feeds.listing import Listing
from aubebot.reading.feeds.memory import Record
from aubebot.reading.feeds.raw import Document, NotAFeed, check_limit
from aubebot.reading.feeds.sitemap import Index, Sitemap, as_document, read_sitemap
from aubebot.reading.feeds.web_page import WebPage, read_web_page
from aubebot.reading.feeds.xml_feed import read_xml
from aubebot.reading.text import headline

__all__ = ["Entry", "Feed", "NotAFeed", "read_feed"]

_JSON_START = re.compile(rb"\s*(\{|\[\s*[^A-Za-z])")


@dataclass(frozen=True, slots=True, repr=False)
class Feed:
    title: str | None
    ttl_seconds: float | None
    entries: list[Entry]  # those that are new or have changed, newest first
    unchanged: frozenset[bytes] = frozenset()  # the marks of the entries that were offered before
    listed: frozenset[bytes] = frozenset()  # the keys of all its entries
    memory: bytes = b""  # for the next read of this feed
    on_board: list[tuple[str | None, str]] | None = None  # each notice's GUID and title


@dataclass(frozen=True, slots=True, repr=False)
class Choice:
    """Offer each wanted entry once: the `limit` newest, and any that appears after the first read.

    So more than `limit` may come. What else the first read found is passed over.
    """

    limit: float
    now: float
    memory: bytes = b""
    filter: EntryFilter = field(default_factory=EntryFilter)


def read_answer(
    body: bytes, url: str, content_type: str, choice: Choice
) -> Feed | Sitemap | Index | WebPage:
    """Whichever of these a source's address gave."""
    body = as_utf8(_unpacked(body), content_type, url)
    if document := read_json(body) if _JSON_START.match(body) else read_xml(body):
        return _offered(document, url, choice)
    if other := read_sitemap(body, url, choice.now) or read_web_page(body, url):
        return other
    raise NotAFeed(f"the answer is {'not' if body.strip() else 'empty, not'} a feed")


def read_feed(
    body: bytes, url: str, content_type: str, *, limit: float, now: float, memory: bytes = b""
) -> Feed:
    """For a body that must be a feed."""
    found = read_answer(body, url, content_type, Choice(limit, now, memory))
    if not isinstance(found, Feed):
        raise NotAFeed(not_a_feed(found))
    return found


def not_a_feed(found: Sitemap | Index | WebPage) -> str:
    if not isinstance(found, WebPage):
        return "the answer is a sitemap, not a feed"
    advice = f"; it advertises a feed at {found.likeliest[0].url}" if found.likeliest else ""
    return f"the answer is an HTML page, not a feed{advice}"


def news_in(body: bytes, url: str, content_type: str) -> list[bytes] | None:
    """The entries of a sitemap that an index lists. None if it is no news sitemap."""
    found = read_sitemap(as_utf8(_unpacked(body), content_type, url), url, now=0)
    if found is None:
        raise NotAFeed("the answer is not a sitemap")
    return found.news if isinstance(found, Sitemap) else None


def read_news(news: Sequence[bytes], url: str, choice: Choice, kept: Collection[bytes]) -> Feed:
    """The entries of sitemaps. `kept` has the keys of those in the sitemaps that did not change."""
    return _offered(as_document(news), url, choice, kept)


def _offered(document: Document, url: str, choice: Choice, kept: Collection[bytes] = ()) -> Feed:
    before = records.load(choice.memory)
    listing = Listing(document, before or {}, kept, choice.now, choice.limit)
    appeared = set() if before is None else listing.appeared()
    unchanged = frozenset(one.mark for one in listing.records.values() if not one.is_passed_over)
    entries = []
    for key in listing.chosen(choice.limit, appeared, choice.filter):
        if entry := cleaned(key, listing.read(key), document, url):
            entries.append(entry)
            listing.records[key] = Record(listing.records[key].time, records.mark_of(entry))
        appeared.discard(key)
    if document.entries and not entries and not unchanged and not choice.filter:
        raise NotAFeed("none of the feed's entries has a title, a link or a text")
    minutes = document.ttl_minutes
    return Feed(
        title=headline(document.title) or None,
        ttl_seconds=int(minutes[:9]) * 60 if minutes.isdecimal() else None,
        entries=entries,
        unchanged=unchanged,
        listed=frozenset(listing.records),
        memory=listing.memory(appeared),
        on_board=_notices(document) if document.is_board else None,
    )


def _unpacked(body: bytes) -> bytes:
    """A feed.xml.gz, or a server that compresses without saying so."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        body = zlib.decompressobj(wbits=31).decompress(body, limits.FEED_BYTES + 1)
    except zlib.error:
        raise NotAFeed("the answer is a damaged gzip file") from None
    check_limit(len(body), limits.FEED_BYTES, "bytes after decompression")
    return body


def _notices(board: Document) -> list[tuple[str | None, str]]:
    return [(guid_of(raw), title_of(raw)) for raw in map(board.read, board.entries)]
