"""Reservations of text and data mining: W3C TDMRep, `noai` and Content Signals."""

import json
import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from lxml.html import HtmlElement

from aubebot.common.addresses import origin_of
from aubebot.reading.rules.wildcards import fits

_NO_AI_INPUT = re.compile(r"(?i)\bai-input\s*=\s*no\b")
_DIRECTIVES_WITH_VALUE = ("max-", "unavailable_after")


class SiteRules:
    """A tdmrep.json. One that is not the specified array holds no rules."""

    def __init__(self, body: bytes) -> None:
        try:
            rules = json.loads(body)
        except (ValueError, RecursionError):
            rules = []
        self._rules = [
            (rule["location"], str(rule.get("tdm-reservation")) in ("1", "True"))
            for rule in (rules if isinstance(rules, list) else [rules])
            if isinstance(rule, dict) and isinstance(rule.get("location"), str)
        ]

    def reserves(self, url: str) -> str | None:
        """The first matching location decides."""
        path = unquote(url.removeprefix(origin_of(url)))
        for location, reserved in self._rules:
            if fits(unquote(location), path):
                return f"tdmrep.json reserves {location[:200]!a}" if reserved else None
        return None


def reservation_signal(
    headers: Mapping[str, Sequence[str]],
    page: HtmlElement | None,
    token: str,
    site_signal: str | None = None,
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
    # TDMRep: the header overrides the file, and the meta tag overrides both.
    signal = site_signal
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
