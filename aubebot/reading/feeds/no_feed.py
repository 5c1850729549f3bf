"""What to tell the operator when an answer is no feed."""

import re
from typing import Any, cast

from lxml import etree

from aubebot.common import limits
from aubebot.reading.links import clean_link

_HTML = re.compile(rb"(?i)<(!doctype html|html|head|body|link)\b")
_ADDRESS_TAG = re.compile(rb"(?i)<(?:link|base)\s[^<>]*>")
_FEED_TYPE = re.compile(r"(?i)(rss|atom|rdf)\+xml|feed\+json")


def what_came_instead(body: bytes, url: str) -> str:
    if not body or body.isspace():
        return "the answer is empty, not a feed"
    start = body[: limits.ERROR_PAGE_BYTES]
    if not _HTML.search(start):
        return "the answer is not a feed"
    finder = _FeedFinder(url)
    tags = b"".join([b"<head>", *_ADDRESS_TAG.findall(start)])  # the rest could be slow to parse
    etree.fromstring(tags, etree.HTMLParser(encoding="utf-8", target=cast(Any, finder)))
    advice = f"; it advertises a feed at {finder.address}" if finder.address else ""
    return f"the answer is an HTML page, not a feed{advice}"


class _FeedFinder:
    """A target for lxml's parser: the first feed that a page advertises."""

    def __init__(self, base: str) -> None:
        self._base = base
        self.address: str | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        href, rel, kind = (attributes.get(name, "") for name in ("href", "rel", "type"))
        if tag == "base":
            self._base = clean_link(href, self._base) or self._base
        elif tag == "link" and "alternate" in rel.lower() and _FEED_TYPE.search(kind):
            self.address = self.address or clean_link(href, self._base)

    def close(self) -> None:
        pass
