"""Reservations that an answer carries: W3C TDMRep, `noai`, Content Signals and inline RSL."""

import re
from collections.abc import Mapping, Sequence

from lxml.html import HtmlElement

from aubebot.reading.rules import rsl

_NO_AI_INPUT = re.compile(r"""(?i)\bai[-_]input\s*[=:]\s*["']?no\b""")
_DIRECTIVES_WITH_VALUE = ("max-", "unavailable_after")


def reservation_signal(
    headers: Mapping[str, Sequence[str]], page: HtmlElement | None, token: str, url: str = "/"
) -> str | None:
    """The signal that reserves an answer's text, or None. Header names are in lower case."""
    metas = [
        ((meta.get("name") or meta.get("property") or "").strip().lower(), meta.get("content", ""))
        for meta in (page.iter("meta") if page is not None else ())
    ]
    if any(_NO_AI_INPUT.search(value) for value in headers.get("content-signal", ())):
        return "the header Content-Signal: ai-input=no"
    if any(_says_noai(value, token) for value in headers.get("x-robots-tag", ())):
        return "the header X-Robots-Tag: noai"
    if any(name in ("robots", token.lower()) and _says_noai(value, token) for name, value in metas):
        return "the robots meta tag noai"
    if page is not None and (terms := rsl.in_page(page, url)):
        return terms
    signal = None  # TDMRep: the meta tag overrides the header
    for place, values in (
        ("header", headers.get("tdm-reservation", ())),
        ("meta tag", [value for name, value in metas if name == "tdm-reservation"]),
    ):
        said = {part.strip() for value in values for part in value.split(",")}
        if said & {"0", "1"}:
            signal = f"the {place} tdm-reservation: 1" if "1" in said else None
    return signal


def _says_noai(value: str, token: str) -> bool:
    """In `otherbot: noai, noindex`, the directives after a name are for that robot alone."""
    for_us = True
    for directive in value.lower().split(","):
        name, colon, rest = directive.strip().partition(":")
        if colon and " " not in name and not name.startswith(_DIRECTIVES_WITH_VALUE):
            for_us, directive = name in (token.lower(), "*"), rest
        if for_us and "noai" in re.split(r"[\s;]+", directive):
            return True
    return False
