"""Google News sitemaps, and the indexes that list them."""

import math
import re
from calendar import monthrange, timegm
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from aubebot.common.url_keys import page_key, source_key
from aubebot.reading.feeds import feed_limits, xml_repair
from aubebot.reading.feeds.dates import read_date
from aubebot.reading.feeds.raw import Document, NotAFeed, RawEntry, RawText, check_limit
from aubebot.reading.links import clean_link

_ROOT = re.compile(rb"<([\w.-]+:|)(urlset|sitemapindex)\b([^<>]*)>")
_NEWS = re.compile(rb"<(?:[\w.-]+:)?news[\s>]")
_NEWS_NAMESPACE = b"schemas/sitemap-news"
_NAMED_NEWS = re.compile(r"(?i)news(?!letter)")
_DAY_IN_NAME = re.compile(
    r"(?<!\d)(20\d\d)(?:\D{0,6}?(0[1-9]|1[0-2])(?:\D{0,5}?(0[1-9]|[12]\d|3[01]))?)?(?!\d)"
)
# A news sitemap holds two days' articles, so one that is this far behind the others is an archive.
_CURRENT_SECONDS = 7 * 86400


class Listed(NamedTuple):
    url: str
    modified_at: float | None


class Index(NamedTuple):
    sitemaps: list[Listed]  # those that may hold today's news, the likeliest first


class Sitemap(NamedTuple):
    news: list[bytes] | None  # its entries, unread. None for an ordinary sitemap.


def read_sitemap(xml: bytes, url: str, now: float) -> Sitemap | Index | None:
    """None when `xml`, in UTF-8, is neither."""
    if not (root := _ROOT.search(xml, 0, 4096)):
        return None
    prefix, name, attributes = root.groups()
    if not attributes.endswith(b"/") and b"</%s%s" % (prefix, name) not in xml:
        raise NotAFeed("the sitemap is truncated: it stops before its closing tag")
    xml = xml_repair.without_controls(xml)
    if name == b"sitemapindex":
        return Index(_current(_listed(_elements(xml, prefix + b"sitemap"), url, now), now))
    entries = _elements(xml, prefix + b"url")
    news = list(filter(_NEWS.search, entries))
    # With no news for two days, some generators list the home page instead.
    is_quiet = len(entries) <= (_NEWS_NAMESPACE in attributes)
    return Sitemap(news if news or is_quiet else None)


def as_document(news: Sequence[bytes]) -> Document:
    name = _entry(news[0]).credit[0] if news else ""
    return Document(RawText(name), "", news, _entry)


def _elements(xml: bytes, name: bytes) -> list[bytes]:
    pattern = rb"(?s)<!--.*?(?:-->|\Z)|(<%s[\s>].*?(?:</%s\s*>|\Z))" % ((re.escape(name),) * 2)
    elements = list(filter(None, re.findall(pattern, xml)))
    check_limit(len(elements), feed_limits.ENTRIES, "entries")
    return elements


def _fields(piece: bytes) -> dict[str, str]:
    """Texts by their paths without prefixes, such as `news/title`."""
    fields: dict[str, str] = {}

    def collect(parent: etree._Element, path: str) -> None:
        for child in parent.iterchildren("*"):
            name = path + re.split("[}:]", child.tag)[-1].lower()
            fields.setdefault(name, "".join(map(str, child.itertext())).strip())
            if name in ("news", "news/publication"):
                collect(child, f"{name}/")

    if (element := xml_repair.parse(piece)[0]) is not None:
        collect(element, "")
    return fields


def _entry(piece: bytes) -> RawEntry:
    fields = _fields(piece)
    return RawEntry(
        guid="",
        links=[fields.get("loc", "")],
        title=RawText(fields.get("news/title", "")),
        summaries=[],
        contents=[],
        dates=[fields.get("news/publication_date", ""), fields.get("lastmod", "")],
        language=fields.get("news/publication/language", ""),
        categories=fields.get("news/keywords", "").split(","),
        credit=(fields.get("news/publication/name", ""), ""),
    )


def _listed(pieces: Sequence[bytes], index_url: str, now: float) -> list[Listed]:
    found = {}
    for fields in map(_fields, pieces):
        if (link := clean_link(fields.get("loc", ""), index_url)) and page_key(link) != index_url:
            url = page_key(link)
            stamp = read_date(fields.get("lastmod", ""))
            # Generators often stamp every sitemap with the present time, archives included.
            time = min(stamp.timestamp() if stamp else math.inf, _end_of_period_named(url))
            found[url] = Listed(url, min(time, now) if time < math.inf else None)
    return list(found.values())


def _end_of_period_named(url: str) -> float:
    """Of the year, month or day that an address such as `news-2026-03.xml` names."""
    if not (named := _DAY_IN_NAME.search(_path(url))):
        return math.inf
    year, month = int(named[1]), int(named[2] or 12)
    return timegm((year, month, int(named[3] or monthrange(year, month)[1]), 24, 0, 0))


def _current(sitemaps: list[Listed], now: float) -> list[Listed]:
    def is_named_for_news(url: str) -> bool:
        is_archive = _end_of_period_named(url) < now - _CURRENT_SECONDS
        return bool(_NAMED_NEWS.search(_path(url))) and not is_archive

    sitemaps = [one for one in sitemaps if is_named_for_news(one.url)] or sitemaps
    newest = max((one.modified_at or 0 for one in sitemaps), default=0)
    times = {one: one.modified_at or newest for one in sitemaps}
    current = [one for one in sitemaps if times[one] >= newest - _CURRENT_SECONDS]
    return sorted(current, key=lambda one: -times[one])[: feed_limits.SITEMAPS]


def _path(url: str) -> str:
    return source_key(url).partition("/")[2]
