"""The two things that are read from a home page: the site's name and where its icon is."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from lxml.html import HtmlElement
from w3lib.url import parse_data_uri

from aubebot.common import addresses
from aubebot.common.folding import letters
from aubebot.reading.text import one_line
from aubebot.sites.icon import icon_type

_NAME_CHARS = 80
_SHOWN_PIXELS = 64  # what the ranking's page needs on a dense screen
_TOUCH_ICONS = {"apple-touch-icon", "apple-touch-icon-precomposed"}
_SEPARATOR = re.compile(r" [-–—/»›~]+ | ?(?:\||::|[•·]) ?|: ")
_WELCOME = re.compile(
    r"(?i)^(welcome to|v[ií]tejte (na|v)( (webu|stránkách))?|bienvenue (sur|à|chez)) "
)
# What a home page calls itself, in the form that `letters` gives.
_HOME = re.compile(
    r"home(page)?|index|main(page)?|start(seite)?|welcome|(paged)?accueil|bienvenue|inicio"
    r"|paginainicial|stronagłowna|uvod|domu|vitejte|official(web)?site"
    r"|(uvodni|hlavni|domovska|titulni|oficialni)(strana|stranka|stranky|web)|untitled|loading|nacitani|"
)


def declared_name(page: HtmlElement) -> str | None:
    for meta in page.iter("meta"):
        key = meta.get("property") or meta.get("name") or ""
        if key.strip().lower() == "og:site_name" and (name := one_line(meta.get("content", ""))):
            return name
    return None


def title_of(page: HtmlElement) -> str:
    titles = (t for t in page.iter("title") if next(t.iterancestors("svg"), None) is None)
    return one_line(next((t.text_content() for t in titles), ""))


def site_name(page: HtmlElement, url: str) -> str | None:
    """og:site_name, else the part of the title that names the site."""
    if name := declared_name(page):
        return name[:_NAME_CHARS].rstrip()
    parts = [_WELCOME.sub("", part.strip()) for part in _SEPARATOR.split(title_of(page))]
    parts = [part for part in parts if not _HOME.fullmatch(letters(part))]
    label = letters(addresses.host_of(url).removeprefix("www.").partition(".")[0])
    # The name is the part that echoes the domain; failing that, a slogan is longer than a name.
    echoes = [part for part in parts if len(label) > 1 and label in letters(part)]
    return min(echoes or parts, key=len, default="")[:_NAME_CHARS].rstrip() or None


def site_icon(page: HtmlElement, url: str) -> tuple[str | None, bytes | None]:
    """The one address to ask for, or else the picture itself if the page carries it."""
    base = next((b.get("href") or "" for b in page.iter("base") if b.get("href")), "")
    fallback: str | None = addresses.origin_of(url) + "/favicon.ico"
    for link in _raster_links(page, {"icon"}) + _raster_links(page, _TOUCH_ICONS):
        href = link.get("href", "").strip()
        with suppress(ValueError):
            if not href.lower().startswith("data:"):
                return addresses.normal(urljoin(urljoin(url, base.strip()), href)), None
            fallback = None  # an empty one is how a page asks for no /favicon.ico
            if icon_type(data := parse_data_uri(href).data):
                return None, data
    return fallback, None


def _raster_links(page: HtmlElement, relations: set[str]) -> list[HtmlElement]:
    """The best size first."""
    links = (a for a in page.iter("link") if relations & set(a.get("rel", "").lower().split()))
    return sorted(filter(_is_raster, links), key=_misfit)


def _is_raster(link: HtmlElement) -> bool:
    href = link.get("href", "").strip().lower()
    svg = "svg" in link.get("type", "").lower() or re.match(r"[^?#]*\.svgz?\b|data:image/svg", href)
    return bool(href) and not svg


def _misfit(link: HtmlElement) -> int:
    side = re.match(r"\s*([0-9]{1,5})[xX]", link.get("sizes", ""))
    return abs((int(side[1]) if side else 32) - _SHOWN_PIXELS)
