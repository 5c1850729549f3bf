"""feedparser's reading of what the quick path does not understand, rewritten as plain RSS."""

import io
import re
from typing import Any

from lxml import etree

from aubebot.reading.feeds import feed_limits

_ENTRY_END = re.compile(rb"(?i)</(?:item|entry)\s*>")
_FEED_END = re.compile(rb"(?i)</(?:[\w.-]+:)?(?:rss|feed|rdf)\s*>")


def entry(piece: bytes, otherwise: etree._Element) -> etree._Element:
    try:
        document = b'<rss version="2.0"><channel>%s</channel></rss>' % piece
        return _item(_parse(document).entries[0])
    except Exception:  # feedparser documents none, and raises many kinds
        return otherwise


def as_plain_rss(xml: bytes) -> bytes | None:
    """A whole feed in which we found no entries, if feedparser finds some."""
    if len(xml) > feed_limits.LOOSE_BYTES or b"<!ENTITY" in xml:  # it would expand them
        return None
    if not (_ENTRY_END.search(xml) and _FEED_END.search(xml)):
        return None
    try:
        found = _parse(xml)
        channel = etree.Element("channel")
        for name in ("title", "language"):
            etree.SubElement(channel, name).text = found.feed.get(name)
        channel.extend(map(_item, found.entries))
    except Exception:
        return None
    return etree.tostring(channel) if found.version and found.entries else None


def _parse(xml: bytes) -> Any:
    import feedparser

    return feedparser.parse(io.BytesIO(xml), sanitize_html=False, resolve_relative_uris=False)


def _item(found: Any) -> etree._Element:
    # dict.get, because feedparser's own falls back from one of these names to another.
    names = ("title", "summary", "published", "updated", "id", "author", "comments")
    values = [(name, dict.get(found, name)) for name in names]
    values += [("link", found.get(name)) for name in ("feedburner_origlink", "link")]
    values += [("content", content.value) for content in found.get("content", ())]
    values += [("category", tag.label or tag.term) for tag in found.get("tags", ())]
    item = etree.Element("item")
    for name, value in values:
        etree.SubElement(item, name).text = value
    if source := found.get("source"):
        etree.SubElement(item, "source", url=source.get("href", "")).text = source.get("title")
    return item
