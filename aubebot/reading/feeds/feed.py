"""A feed's bytes, as the entries that are new or edited since its last read."""

import hashlib
import math
import re
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol
from urllib.parse import urljoin

from aubebot.common import limits
from aubebot.reading.charset import as_utf8
from aubebot.reading.feeds.dates import read_date
from aubebot.reading.feeds.json_feed import read_json
from aubebot.reading.feeds.no_feed import what_came_instead
from aubebot.reading.feeds.raw import Document, NotAFeed, RawEntry, check_limit
from aubebot.reading.feeds.xml_feed import read_xml
from aubebot.reading.language import detect_language, language_code
from aubebot.reading.links import clean_link
from aubebot.reading.text import headline, one_line, visible_text

__all__ = ["Entry", "Feed", "NotAFeed", "mark_of", "read_feed"]

# A date this far ahead is today's news in the wrong time zone.
_CLOCK_SLACK_SECONDS = 12 * 3600
_MADE_UP_TITLE_CHARS = 100
_KEPT_PARSED = 200  # an entry further down is parsed again if it is chosen, to spare memory
_JSON_START = re.compile(rb"\s*(\{|\[\s*[^A-Za-z])")
# For each entry of the last read: the hash of its source, its date, and its mark if it was taken.
_RECORD = struct.Struct("<8sd8s")
_NOT_TAKEN = bytes(8)
_NO_DATE = -math.inf


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    guid: str | None
    url: str | None
    title: str
    summary: str
    text: str  # the longer of content and summary
    language: str | None
    published_at: datetime | None


@dataclass(frozen=True, slots=True, repr=False)
class Feed:
    title: str | None
    ttl_seconds: float | None
    entries: list[Entry]  # those within the limit that are new or have changed, newest first
    overflowed: bool = False  # more of those came than the limit allows
    unchanged: frozenset[bytes] = frozenset()  # the marks of the entries that were taken before
    memory: bytes = b""  # for the next read of this feed


class Marked(Protocol):
    @property
    def guid(self) -> str | None: ...
    @property
    def url(self) -> str | None: ...
    @property
    def title(self) -> str: ...
    @property
    def published_at(self) -> datetime | None: ...


def mark_of(entry: Marked) -> bytes:
    """The same for an entry and for the item that was made of it."""
    return _hash(repr((entry.guid, entry.url, entry.title, _seconds(entry.published_at))).encode())


class _Listed(NamedTuple):
    source: object
    time: float
    mark: bytes = _NOT_TAKEN
    is_unknown: bool = False
    read: tuple[RawEntry, datetime | None] | None = None


def read_feed(
    body: bytes, url: str, content_type: str, *, limit: float, now: float, memory: bytes = b""
) -> Feed:
    """Of the `limit` newest entries, or the first where there are no dates, those not yet taken."""
    document = _open(body, url, content_type)
    listed = _list(document, memory, max(limit, _KEPT_PARSED))
    entries = []
    for key in _chosen(listed, limit, now, is_first_read=not memory):
        one = listed[key]
        if entry := _clean(*(one.read or _read(document, one.source)), document, url):
            entries.append((key, entry))
    marks = {key: mark_of(entry) for key, entry in entries}
    minutes = document.ttl_minutes
    return Feed(
        title=headline(document.title) or None,
        ttl_seconds=int(minutes[:9]) * 60 if minutes.isdecimal() else None,
        entries=[entry for _, entry in entries],
        overflowed=sum(one.is_unknown for one in listed.values()) > limit,
        unchanged=frozenset(one.mark for one in listed.values()) - {_NOT_TAKEN},
        memory=b"".join(
            _RECORD.pack(key, one.time, marks.get(key, one.mark)) for key, one in listed.items()
        ),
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


def _list(document: Document, memory: bytes, kept_parsed: float) -> dict[bytes, _Listed]:
    """Every entry by its hash, in the feed's order. Only unknown ones are parsed."""
    records = () if len(memory) % _RECORD.size else _RECORD.iter_unpack(memory)
    known = {key: (time, mark) for key, time, mark in records}
    listed = {}
    for source in document.entries:
        key = _hash(source if isinstance(source, bytes) else repr(source).encode())
        if key in known:
            listed[key] = _Listed(source, *known[key])
        elif key not in listed:
            raw, date = _read(document, source)
            read = (raw, date) if len(listed) < kept_parsed else None
            listed[key] = _Listed(source, _seconds(date), is_unknown=True, read=read)
    return listed


def _read(document: Document, source: object) -> tuple[RawEntry, datetime | None]:
    raw = document.read(source)
    dates = (read_date(text, document.language, document.zone) for text in raw.dates)
    return raw, next(filter(None, dates), None)


def _chosen(
    listed: dict[bytes, _Listed], limit: float, now: float, is_first_read: bool
) -> list[bytes]:
    horizon = now + _CLOCK_SLACK_SECONDS
    dated = [key for key, one in listed.items() if _NO_DATE < one.time <= horizon]
    dated.sort(key=lambda key: -listed[key].time)
    doubtful = [key for key, one in listed.items() if not _NO_DATE < one.time <= horizon]
    doubtful.sort(key=lambda key: listed[key].time)  # no date, then the nearest future
    ranked, room = dated + doubtful, int(min(limit, len(listed)))
    chosen = [key for key in ranked[:room] if listed[key].mark == _NOT_TAKEN]
    if dated and not is_first_read:
        # An entry that has just appeared is news whatever its date, if it displaces none.
        chosen += [key for key in ranked[max(room, len(dated)) :] if listed[key].is_unknown]
    return chosen[:room]


def _clean(raw: RawEntry, date: datetime | None, document: Document, base: str) -> Entry | None:
    """None for an entry with nothing in it."""
    for step in filter(None, raw.bases):
        with suppress(ValueError):
            base = urljoin(base, one_line(step[: limits.ADDRESS_CHARS]))
    url = next(filter(None, (clean_link(link, base) for link in raw.links)), None)
    summary = next(filter(None, map(visible_text, raw.summaries)), "")
    text = max([summary, *map(visible_text, raw.contents)], key=len)
    title = headline(raw.title) or _opening(summary or text)
    if not title and not url:
        return None
    declared = language_code(raw.language[:40]) or language_code(document.language[:40])
    return Entry(
        guid=one_line(raw.guid)[: limits.ADDRESS_CHARS] or None,
        url=url,
        title=title,
        summary=summary,
        text=text,
        language=declared or detect_language(f"{title} {text}"),
        published_at=date,
    )


def _opening(text: str) -> str:
    """The first words, for an entry without a title."""
    line = text.partition("\n")[0]
    if len(line) <= _MADE_UP_TITLE_CHARS:
        return line
    return line[:_MADE_UP_TITLE_CHARS].rsplit(" ", 1)[0] + "…"


def _seconds(date: datetime | None) -> float:
    return date.timestamp() if date else _NO_DATE


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:8]
