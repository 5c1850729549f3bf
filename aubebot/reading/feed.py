"""A feed's bytes, as entries."""

import io
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from aubebot.reading.links import clean_link
from aubebot.reading.text import one_line, visible_text


class NotAFeed(ValueError):
    """The body is no whole feed. The message is for the operator."""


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
    entries: list[Entry]  # newest first
    left_out: int  # entries beyond the limit
    memory: bytes = b""  # for the next read of this feed


def read_feed(
    body: bytes, url: str, content_type: str, *, limit: float, now: float, memory: bytes = b""
) -> Feed:
    """The `limit` newest entries, or the first where there are no dates."""
    import feedparser

    parsed = feedparser.parse(
        io.BytesIO(body),
        response_headers={"content-type": content_type},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        raise NotAFeed("the answer is not a feed")
    language = one_line(parsed.feed.get("language", ""))[:2].lower() or None
    entries = [_entry(entry, url, language) for entry in parsed.entries]
    entries.sort(key=lambda e: -min(e.published_at.timestamp(), now) if e.published_at else 0)
    kept = entries[: int(min(limit, len(entries)))]
    ttl = parsed.feed.get("ttl", "")
    return Feed(
        title=one_line(parsed.feed.get("title", "")) or None,
        ttl_seconds=int(ttl[:9]) * 60 if ttl.isdecimal() else None,
        entries=kept,
        left_out=len(entries) - len(kept),
    )


def _entry(entry: Any, base: str, language: str | None) -> Entry:
    summary = visible_text(entry.get("summary", ""))
    contents = [visible_text(content.value) for content in entry.get("content", [])]
    date = dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed")
    return Entry(
        guid=one_line(entry.get("id", "")) or None,
        url=clean_link(one_line(entry.link), base) if entry.get("link") else None,
        title=one_line(visible_text(entry.get("title", ""))),
        summary=summary,
        text=max([summary, *contents], key=len),
        language=language,
        published_at=datetime(*date[:6]).replace(tzinfo=UTC) if date else None,
    )
