"""Search results as an Atom feed (RFC 4287). It holds nothing of an item's `body`."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from lxml import etree
from lxml.builder import ElementMaker  # type: ignore[import-not-found]

from aubebot.newsroom.desk.display import is_web, whole_words

_NAMESPACE = "http://www.w3.org/2005/Atom"
_ATOM = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def document(title: str, made_at: datetime, items: Sequence[Any]) -> bytes:
    feed = _ATOM.feed(
        _ATOM.id(_urn("feed", made_at)),
        _ATOM.title(_text(title)),
        _ATOM.updated(max(map(_updated, items), default=made_at).isoformat()),
        *map(_entry, items),
    )
    return etree.tostring(feed, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _entry(item: Any) -> Any:
    summary, url = _text(whole_words(item.summary)), item.final_url or item.url
    entry = _ATOM.entry(
        _ATOM.id(_urn(f"item {item.id}", item.collected_at)),
        _ATOM.title(_text(item.title)),
        _ATOM.author(_ATOM.name(_text(item.outlet))),
        _ATOM.published(item.date.isoformat()),
        _ATOM.updated(_updated(item).isoformat()),
    )
    if is_web(url):
        entry.extend([_ATOM.link(href=_text(url)), _ATOM.summary(summary)])
    else:  # an entry must have a link or content
        entry.append(_ATOM.content(summary))
    return entry


def _updated(item: Any) -> datetime:
    moment: datetime = item.updated_at or item.collected_at
    return moment


def _urn(name: str, made_at: datetime) -> str:
    """The time tells it from its namesake in another installation."""
    return uuid5(NAMESPACE_URL, f"{name} {made_at.timestamp()}").urn


def _text(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
