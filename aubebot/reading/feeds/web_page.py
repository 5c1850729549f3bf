"""The feeds that a web page advertises, and which of them has the articles."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, cast
from urllib.parse import unquote, urlsplit

from lxml import etree

from aubebot.common import limits
from aubebot.common.folding import fold
from aubebot.common.url_keys import link_key, page_key
from aubebot.reading.links import clean_link
from aubebot.reading.text import one_line

_HTML = re.compile(rb"(?i)<(!doctype html|html|head|body|link)\b")
_TAG = re.compile(
    rb"""(?isx) <!--.*?(?:-->|\Z) | <script\b.*?(?:</script|\Z)
    | ( <(?:link|base|a)\s (?:[^<>"']|"[^"]{0,2000}"|'[^']{0,2000}'){0,4000} > )"""
)
_FEED_TYPE = re.compile(r"(?i)(rss|atom|rdf)\+xml|feed\+json")
_FEED_ADDRESS = re.compile(
    r"""(?ix) ://(rss|feeds?)\. | ://[^/]+/(
        [^?]*\.(xml|rss|atom|rdf|json|jsonld|gz)(\?|$)
        | (.*[/?&=])?(rss2?|atom|feeds?)([/?&=.]|$))"""
)
_COMMENTS = re.compile(
    r"\b(comments|commentaires|kommentare|komentar\w+|comentarios|commenti|reacties)"
    r"\b|comments?[-_ ]?(rss|feed)"
)
_NOT_ARTICLES = re.compile(r"\b(podcasts?|videos?|forums?|jobs|events)\b")
# Words of an address or a title that name no subject.
_FORMAT_WORDS = re.compile(
    r"(rss|atom|rdf|json|xml)(2|20|10)?|(rss|atom)?feeds?|flux|fil|kanal|php|aspx?|html?|cgi"
    r"|alt|format|type|www|feedburner|com"
)
_GENERAL_WORDS = {
    *("index", "default", "main", "home", "homepage", "frontpage", "site", "all", "latest", "full"),
    *("posts", "articles", "entries", "une", "tous", "tout", "les", "la", "accueil", "vse"),
}
_MOST_FEEDS = 200
_TITLE_CHARS = 100


class Link(NamedTuple):
    url: str
    title: str
    type: str


class WebPage(NamedTuple):
    likeliest: list[Link]  # the articles' feed, or several that are equally likely
    others: list[Link]  # failing those: feeds of comments, and plain links that look like feeds


def looks_like_a_feed(url: str) -> bool:
    return bool(_FEED_ADDRESS.search(url))


def read_web_page(body: bytes, url: str) -> WebPage | None:
    """None when `body`, in UTF-8, is no HTML."""
    if not _HTML.search(body, 0, limits.ERROR_PAGE_BYTES):
        return None
    finder = _LinkFinder(url)
    tags = _TAG.findall(body, 0, limits.PAGE_BYTES)  # the rest could be slow to parse
    parser = etree.HTMLParser(encoding="utf-8", target=cast(Any, finder))
    etree.fromstring(b"".join([b"<head>", *tags]), parser)
    advertised, plain = (_distinct(links, url) for links in (finder.advertised, finder.plain))
    if articles := [link for link in advertised if not _is_for(_COMMENTS, link, url)]:
        return WebPage(_likeliest(articles, url), [])
    return WebPage([], advertised + plain)


class _LinkFinder:
    """A target for lxml's parser."""

    def __init__(self, base: str) -> None:
        self._base = base
        self.advertised: list[Link] = []
        self.plain: list[Link] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        href, rel, kind = (attributes.get(name, "") for name in ("href", "rel", "type"))
        if not (url := clean_link(href, self._base)):
            return
        link = Link(page_key(url), one_line(attributes.get("title", ""))[:_TITLE_CHARS], kind)
        is_alternate = not {"alternate", "feed"}.isdisjoint(rel.lower().split())
        # These two types also label a site's programming interfaces.
        is_typed = _FEED_TYPE.search(kind) or (
            kind.endswith(("/xml", "/json")) and looks_like_a_feed(url) and "oembed" not in url
        )
        if tag == "base":
            self._base = url
        elif is_alternate and is_typed:
            self.advertised.append(link)
        elif tag == "a" and looks_like_a_feed(url):
            self.plain.append(link)

    def close(self) -> None:
        pass


def _distinct(links: Sequence[Link], page: str) -> list[Link]:
    by_address: dict[str, Link] = {}
    for link in links:
        if link.url != page:
            by_address.setdefault(link_key(link.url), link)
    return list(by_address.values())[:_MOST_FEEDS]


def _is_for(subject: re.Pattern[str], link: Link, page: str) -> bool:
    """Unless that is the page's own subject: in Czech, "comments" also means opinion."""
    said = fold(f"{link.title} {unquote(link.url)}").replace("_", " ")
    return bool(subject.search(said)) and not subject.search(fold(unquote(page)))


def _likeliest(links: list[Link], page: str) -> list[Link]:
    """The feed of the page's own section, else that of the whole site, else any."""
    site = _words(urlsplit(page).hostname or "")
    section = _subject(page, site)
    subjects = {link: _subject(link.url, site) for link in links}
    aside = [link for link in links if subjects[link] and _is_for(_NOT_ARTICLES, link, page)]
    links = [link for link in links if link not in aside] or links
    choices = (
        [link for link in links if subjects[link] == section],
        [link for link in links if section and subjects[link] > section],
        [link for link in links if not subjects[link] or _has_general_title(link, links)],
        links,
    )
    distinct: list[Link] = []
    for link in next(filter(None, choices)):
        if not any(_is_another_format(link, one, subjects) for one in distinct):
            distinct.append(link)
    return distinct


def _is_another_format(link: Link, other: Link, subjects: dict[Link, set[str]]) -> bool:
    titles_agree = _words(link.title, digits=False) == _words(other.title, digits=False)
    if subjects[link] == subjects[other]:
        return titles_agree or not _words(link.title) or not _words(other.title)
    return titles_agree and bool(link.title and other.title) and link.type != other.type


def _has_general_title(link: Link, links: list[Link]) -> bool:
    """Such as "All articles", or "Gazette" beside "Gazette: Sport"."""
    words = _words(link.title) - {"a"}
    is_within_all = all(words < _words(other.title) for other in links if other != link)
    return bool(words) and (words <= _GENERAL_WORDS or is_within_all)


def _subject(url: str, site: set[str]) -> set[str]:
    parts = urlsplit(url)
    return _words(unquote(f"{parts.hostname} {parts.path} {parts.query}")) - site - _GENERAL_WORDS


def _words(text: str, digits: bool = True) -> set[str]:
    words = re.findall(r"[^\W_]+" if digits else r"[^\W\d_]+", fold(text))
    return {word for word in words if not _FORMAT_WORDS.fullmatch(word)}
