"""Whether an answer is a wall that stands where the content should be."""

import re
from collections.abc import Mapping

from lxml.html import HtmlElement

from aubebot.reading.blocks import blocks_of
from aubebot.reading.page import UnreadablePage, parse_page
from aubebot.reading.walls.consent import CONSENT_HEADING, consent_signal, leads_to_consent

_HEADERS = {
    "cf-mitigated": ("challenge",),
    "x-amzn-waf-action": ("challenge", "captcha"),
    "x-vercel-mitigated": ("challenge",),
    "sg-captcha": ("challenge",),
}
# Only a challenge has these in its code.
_SURE_MARKERS = (
    "_cf_chl_opt",
    "captcha-delivery.com",
    "sec-if-cpt-container",
    "Incapsula incident ID",
    "anubis_challenge",
)
# These also need the page to have little to read.
_LIKELY_MARKERS = (
    "cf-browser-verification",
    "px-captcha",
    "sucuri_cloudproxy_js",
    "/.well-known/sgcaptcha",
    "ddos-guard/js-challenge",
    "window.gokuProps",
)
_CHALLENGE_TITLE = re.compile(
    r"(?i)(?:just a moment|one moment, please|checking your browser|client challenge"
    r"|attention required! \| cloudflare|pardon our interruption|(?:human|bot) verification"
    r"|(?:please )?verify(?:ing)? (?:that )?you(?: are|'re) (?:a )?human|are you a (?:robot|human)"
    r"|making sure you.{1,6}re not a bot|access to this page has been denied|ddos-guard)[.…!? ]*"
)
_CHALLENGE_PATH = re.compile(r"(?i)(?:(?:https?:)?//[^/]+)?/(?:\.well-known/\w*)?captcha/?(?:\?|$)")
_TITLE = re.compile(rb"(?i)<title[^<>]{0,100}>([^<]{1,200})<")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_CODE = (
    "//@id | //@class | //@src | //@action | //meta[@http-equiv][contains(@content, ';/')]/@content"
    " | //iframe/text() | //script[not(contains(@type, 'json'))]/text()"
)

_SEARCHED_BYTES = 256 * 1024  # a wall shows itself early, and a big body must stay cheap
_SMALL_BYTES = 64 * 1024
_LITTLE_TEXT, _NO_TEXT = 1500, 200  # characters


def challenge_signal(url: str, status: int, headers: Mapping[str, str], body: bytes) -> str | None:
    """The signal, in words, or None. Header names are in lower case."""
    for name, values in _HEADERS.items():
        if headers.get(name, "").strip().lower() in values:
            return f"a challenge ({name})"
    if 300 <= status < 400 and (location := headers.get("location", "").strip()):
        if _CHALLENGE_PATH.match(location):
            return "a redirect to a challenge"
        return "a redirect to a consent wall" if leads_to_consent(url, location) else None
    if not may_be_wall(body):
        return None
    start = body[:_SEARCHED_BYTES]
    try:
        page = parse_page(start, headers.get("content-type", ""))
    except UnreadablePage:
        return None
    if marker := _challenge_marker(page, _title(start), _markers(start)):
        return f"a challenge ({marker})"
    # A missing page has little to read beside its banner.
    is_whole_page = len(body) == len(start) and status not in (404, 410)
    return consent_signal(page, blocks_of(page)) if is_whole_page else None


def may_be_wall(body: bytes) -> bool:
    """The cheap tests. `challenge_signal` parses only a body that passes them."""
    start = body[:_SEARCHED_BYTES]
    if not _MARKUP.match(start) or _FEED.search(start, 0, 4096):
        return False
    title = _title(start)
    has_wall_title = _CHALLENGE_TITLE.fullmatch(title) or CONSENT_HEADING.search(title)
    mentions_cookies = len(body) < _SMALL_BYTES and b"ookie" in body
    return bool(has_wall_title or mentions_cookies or _markers(start))


def _title(start: bytes) -> str:
    found = _TITLE.search(start)
    return " ".join(found[1].decode(errors="replace").split()) if found else ""


def _markers(start: bytes) -> list[str]:
    return [marker for marker in _SURE_MARKERS + _LIKELY_MARKERS if marker.encode() in start]


def _challenge_marker(page: HtmlElement, title: str, markers: list[str]) -> str | None:
    """A marker that a reader can see is being talked about, unless it is all there is."""
    text = " ".join(block.text for block in blocks_of(page))
    is_article = page.find(".//article") is not None
    code = " ".join(page.xpath(_CODE)) if markers else ""
    for marker in markers:
        if len(text) < _NO_TEXT and not is_article:
            return marker
        is_enough = marker in _SURE_MARKERS or len(text) < _LITTLE_TEXT
        if is_enough and marker in code and marker not in text:
            return marker
    if _CHALLENGE_TITLE.fullmatch(title) and len(text) < _LITTLE_TEXT and not is_article:
        return "its title says so"
    return None
