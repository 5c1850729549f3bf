"""Small feeds, and a short way to read them."""

import math
from datetime import UTC, datetime

from aubebot.reading.feeds.feed import read_feed

URL = "https://gazette.test/news/feed.xml"
NOW = datetime(2027, 1, 1, tzinfo=UTC).timestamp()


def rss(*items, channel="", root=""):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f"<rss {root}><channel><title>Gazette</title>{channel}{entries}</channel></rss>"


def atom(*entries, root=""):
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {root}><title>Gazette</title>{body}</feed>'


def read(body, content_type="", limit=math.inf, memory=b"", now=NOW):
    body = body.encode() if isinstance(body, str) else body
    return read_feed(body, URL, content_type, limit=limit, now=now, memory=memory)


def only(body, content_type=""):
    (entry,) = read(body, content_type).entries
    return entry


def titles(feed):
    return [entry.title for entry in feed.entries]
