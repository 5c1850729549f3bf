"""The audit's own reading of robots.txt, so that a fault in the crawler's cannot hide itself.

It knows RFC 9309 and no more. A file with a line that the RFC gives no meaning to is left to the
crawler's reader, which guesses what the owner meant. So is a ban that may turn on an escaped
punctuation mark, where readers differ.
"""

import re
from functools import lru_cache
from typing import Protocol
from urllib.parse import quote

from aubebot.reading.rules.wildcards import fits

_GARBLED_FIELD = re.compile(r"agent|l[oa]w|delay|<br|\x00")
_PLAIN_SECONDS = re.compile(r"[0-9]{1,7}(\.[0-9]+)?")
_ESCAPED_ASCII = re.compile(r"%(?![89A-F][0-9A-F])")
_TO_SPELL = re.compile(r"%[0-9A-Fa-f]{2}|[^!-~]")


class Reading(Protocol):
    crawl_delay: float

    def forbids(self, url: str) -> str | None: ...


class _Garbled(Exception):
    pass


def read_robots(body: bytes, token: str) -> Reading:
    try:
        return _Strict(body, token)
    except (_Garbled, UnicodeError):
        return _crawlers_reading(body, token)


def _crawlers_reading(body: bytes, token: str) -> Reading:
    from aubebot.reading.rules.robots import Rules  # slow to import, and seldom needed

    return Rules(body, token)


def binding_lines(body: bytes, token: str) -> list[str]:
    """The lines that speak to the robot. The others can name other sites, as a Sitemap does."""
    try:
        group = _group(body, token.lower())
    except (_Garbled, UnicodeError):
        return ["(the file does not follow RFC 9309, and was read for what it plainly meant)"]
    return [f"line {number}: {field.capitalize()}: {value}" for number, field, value in group]


class _Strict:
    def __init__(self, body: bytes, token: str) -> None:
        self._file = body, token
        self.crawl_delay = 0.0
        self._rules: list[tuple[str, bool, int]] = []
        for number, field, value in _group(body, token.lower()):
            if field == "crawl-delay":
                if not _PLAIN_SECONDS.fullmatch(value):
                    raise _Garbled
                self.crawl_delay = max(self.crawl_delay, float(value))
            elif value:
                self._rules.append((_spelt(value), field == "allow", number))

    def forbids(self, url: str) -> str | None:
        path = _spelt("/" + url.split("/", 3)[-1])
        matches = [
            (len(pattern), allows, number, pattern)
            for pattern, allows, number in self._rules
            if path.startswith(pattern)
            or (("*" in pattern or "$" in pattern) and fits(pattern, path))
        ]
        if not matches or path == "/robots.txt":
            return None
        _, allows, number, pattern = max(matches)
        if allows:
            return None
        if any(map(_ESCAPED_ASCII.search, (path, *(rule[0] for rule in self._rules)))):
            return _crawlers_reading(*self._file).forbids(url)
        return f'line {number}, "Disallow: {pattern[:200]}"'


def _group(body: bytes, token: str) -> list[tuple[int, str, str]]:
    """The numbered lines for the robot or, if no group names it, those for any robot."""
    groups: dict[str, list[tuple[int, str, str]]] = {}
    names: set[str] = set()
    has_rules = False
    text = body.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    for number, line in enumerate(text.split("\n"), 1):
        if not line or line[0] == "#":
            continue
        field, colon, value = line.partition("#")[0].partition(":")
        field, value = field.strip().lower(), value.strip()
        if ":" in value and (" " in value or "<" in value):
            raise _Garbled  # several lines pasted into one
        if colon and field == "user-agent":
            if has_rules:
                names, has_rules = set(), False
            if (name := value.lower()) in (token, "*"):
                names.add(name)
                groups.setdefault(name, [])
            elif token in name or "*" in name:
                raise _Garbled
        elif colon and field in ("disallow", "allow", "crawl-delay"):
            has_rules = has_rules or field != "crawl-delay"
            for name in names:
                groups[name].append((number, field, value))
        elif _GARBLED_FIELD.search(field):
            raise _Garbled
    return groups.get(token, groups.get("*", []))


@lru_cache(maxsize=4096)
def _spelt(path: str) -> str:
    """One spelling of the escapes (RFC 9309, section 2.2.2)."""

    def spell(found: re.Match[str]) -> str:
        if len(found[0]) == 1:
            return quote(found[0])
        return quote(bytes.fromhex(found[0][1:]), safe="")

    return _TO_SPELL.sub(spell, path)
