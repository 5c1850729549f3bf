"""A feed's bytes, as the entries that are new or edited since its last read."""

import re
import zlib
from dataclasses import dataclass

from aubebot.common import limits
from aubebot.reading.charset import as_utf8
from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds import memory as records
from aubebot.reading.feeds.entry import Dated, Entry, cleaned, dated, guid_of
from aubebot.reading.feeds.json_feed import read_json
from aubebot.reading.feeds.memory import Record
from aubebot.reading.feeds.no_feed import what_came_instead
from aubebot.reading.feeds.raw import Document, NotAFeed, check_limit
from aubebot.reading.feeds.xml_feed import read_xml
from aubebot.reading.text import headline

__all__ = ["Entry", "Feed", "NotAFeed", "read_feed"]

_KEPT_PARSED = 200  # an entry further down is parsed again if it is chosen, to spare memory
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


def read_feed(
    body: bytes, url: str, content_type: str, *, limit: float, now: float, memory: bytes = b""
) -> Feed:
    """Offer each entry once: the `limit` newest, and any that appears after the first read.

    So more than `limit` may come. What else the first read found is passed over.
    """
    document = _open(body, url, content_type)
    before = records.load(memory)
    listing = _Listing(document, before or {}, now, max(limit, _KEPT_PARSED))
    appeared = set() if before is None else listing.appeared()
    unchanged = frozenset(one.mark for one in listing.records.values() if not one.is_passed_over)
    entries = []
    for key in listing.chosen(limit, appeared):
        if entry := cleaned(key, listing.read(key), document, url):
            entries.append(entry)
            listing.records[key] = Record(listing.records[key].time, records.mark_of(entry))
        appeared.discard(key)
    if document.entries and not entries and not unchanged:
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


def _open(body: bytes, url: str, content_type: str) -> Document:
    body = as_utf8(_unpacked(body), content_type, url)
    document = read_json(body) if _JSON_START.match(body) else read_xml(body)
    if document is None:
        raise NotAFeed(what_came_instead(body, url))
    return document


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
    return [(guid_of(raw), headline(raw.title)) for raw in map(board.read, board.entries)]


class _Listing:
    """Every entry by its key, in the feed's order. Only unknown ones are parsed."""

    def __init__(
        self, document: Document, before: dict[bytes, Record], now: float, kept_parsed: float
    ) -> None:
        self._document, self._now = document, now
        self._sources = {records.key_of(source): source for source in document.entries}
        self._parsed: dict[bytes, Dated] = {}
        self._unknown: dict[bytes, Record] = {}
        for key in self._sources:
            if key not in before:
                one = self.read(key)
                time = records.seconds(one.published_at)
                self._unknown[key] = Record(time, aliases=records.aliases_of(one.raw, time))
                if len(self._parsed) < kept_parsed:
                    self._parsed[key] = one
        self.records = {key: before.get(key) or self._unknown[key] for key in self._sources}
        # These are remembered although they have gone: a feed that lost them may list them again.
        self._gone = {
            key: one
            for key, one in before.items()
            if one.is_passed_over and key not in self._sources
        }

    def read(self, key: bytes) -> Dated:
        document = self._document
        known = self._parsed.get(key)
        return known or dated(document.read(self._sources[key]), document, self._now)

    def appeared(self) -> set[bytes]:
        """The unknown entries, less those that were passed over and have only been edited."""
        edited = records.successors(self._gone, self._unknown) if self._gone else {}
        for former_key in edited.values():
            self._gone.pop(former_key, None)
        return self._unknown.keys() - edited.keys()

    def chosen(self, limit: float, appeared: set[bytes]) -> list[bytes]:
        ranked = sorted(self.records, key=lambda k: records.rank(self.records[k].time, self._now))
        chosen = [
            key
            for place, key in enumerate(ranked)
            if key in appeared or (place < limit and self.records[key].is_passed_over)
        ]
        return chosen[: int(min(len(chosen), limit + feed_limits.WAITING))]

    def memory(self, left_for_later: set[bytes]) -> bytes:
        listed = [(key, one) for key, one in self.records.items() if key not in left_for_later]
        return records.dump([*listed, *list(self._gone.items())[: feed_limits.ENTRIES]])
