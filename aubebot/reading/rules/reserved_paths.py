"""The one form that reservations take, whether from robots.txt, tdmrep.json, a header or RSL."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from aubebot.reading.rules.wildcards import fits

# A path pattern, and the signal in words if it reserves those paths. The first match decides.
PathRule = tuple[str, str | None]

_ORIGIN = re.compile(r"(?i)^https?://[^/?#]*")


def everywhere(signal: str | None) -> list[PathRule]:
    return [("*", signal)]


def as_pattern(location: str) -> str:
    """The path pattern that was meant by a path, with or without its first "/", or an address."""
    pattern = _ORIGIN.sub("", location.strip())
    return pattern if pattern.startswith(("/", "*")) else f"/{pattern}"


def first_match(rules: Iterable[PathRule], url: str) -> PathRule | None:
    path = unquote(as_pattern(url))
    return next((rule for rule in rules if fits(unquote(rule[0]), path)), None)


def signal_for(rules: Iterable[PathRule], url: str) -> str | None:
    rule = first_match(rules, url)
    return rule[1] if rule else None
