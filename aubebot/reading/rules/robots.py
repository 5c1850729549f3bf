"""What a robots.txt allows one robot, by RFC 9309 and by what its owner plainly meant.

Lines and groups are read here, because protego misses several ways of naming a robot and cannot
say which line decided. It matches the paths.
"""

import re
import string
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes

from protego import Protego
from w3lib.encoding import html_to_unicode

from aubebot.reading.rules.reserved_paths import PathRule, signal_for
from aubebot.reading.text import one_line

_FIELDS = (
    r"(?P<agent>[\ufeff\ufffd]{0,3}user[- _]?agent)"  # behind a byte order mark, even half of one
    r"|(?P<disallow>diss?all?[oa]w|diasllow)|(?P<allow>allow)"
    r"|(?P<delay>crawl[- _]?delay)|(?P<signal>content[- _]?signals?)|(?P<sitemap>sitemap)"
)
_FIELD = re.compile(rf"(?i)(?:{_FIELDS})(?: ?[:：]| |$)")
# Line ends are lost when a file is pasted from a page, or saved by an HTML editor.
_NEXT_FIELD = re.compile(rf"(?i) (?=(?:{re.sub(r'P<[a-z]+>', ':', _FIELDS)}) ?:)|<br ?/?>")
_ANY_ROBOT = re.compile(r"(?:^|[,;]) ?\*(?:$|[ ,;])")
_SECONDS = re.compile(r"(?i)\+?([0-9]*[.,]?[0-9]+(?:e[0-9]+)?)")
_AI_INPUT = re.compile(r"""(?i)\bai[-_]input ?[=:] ?["']?(yes|no)\b""")
_PLAIN_CHARS = re.compile(r"[A-Za-z0-9_./~-]+")
_LONGEST_DELAY = 365 * 24 * 3600.0  # keeps the next request's time within the calendar
_QUOTED_CHARS = 200


class _Line(NamedTuple):
    number: int
    field: str
    value: str
    text: str

    def __str__(self) -> str:
        return f'line {self.number}, "{one_line(self.text)[:_QUOTED_CHARS]}"'


class _Rule(NamedTuple):
    path: str
    says_no: bool
    line: _Line


class Rules:
    def __init__(self, body: bytes, token: str) -> None:
        lines = _lines_for(token, _lines(body))
        self.crawl_delay: float = max(
            (_delay(one) for one in lines if one.field == "delay"), default=0
        )
        self._access = [
            line for line in lines if line.field in ("allow", "disallow") and line.value
        ]
        self._needles = [_needle(line.value) for line in self._access]
        self.reservations: list[PathRule] = [
            (rule.path, f"robots.txt, {rule.line}" if rule.says_no else None)
            for rule in sorted(_signal_rules(lines), key=_precedence)
        ]

    def forbids(self, url: str) -> str | None:
        """The line that forbids `url`, in words, or None."""
        spellings = f"{url} {unquote(url)}"
        possible = [
            _Rule(line.value, line.field == "disallow", line)
            for needle, line in zip(self._needles, self._access, strict=True)
            if needle in spellings
        ]
        rule = _Search(sorted(possible, key=_precedence)).first_match(url)
        return str(rule.line) if rule and rule.says_no else None

    def reserves(self, url: str) -> str | None:
        """The Content-Signal line that reserves the text at `url`, in words, or None."""
        return signal_for(self.reservations, url)


def _needle(path: str) -> str:
    """A piece that any matching address holds. It spares protego nearly all of a long file."""
    return max(_PLAIN_CHARS.findall(path.partition("%")[0]), key=len, default="")


class _Search:
    """protego says whether any of some paths matches. Halving them finds the first that does."""

    def __init__(self, rules: list[_Rule]) -> None:
        self._rules = rules

    def first_match(self, url: str) -> _Rule | None:
        if not self._rules or self._matcher.can_fetch(url, "*"):
            return None
        if len(self._rules) == 1:
            return self._rules[0]
        return self._halves[0].first_match(url) or self._halves[1].first_match(url)

    @cached_property
    def _matcher(self) -> Protego:
        paths = (quote(rule.path, safe=string.punctuation) for rule in self._rules)
        return Protego.parse("\nDisallow: ".join(["User-agent: *", *paths]))

    @cached_property
    def _halves(self) -> tuple["_Search", "_Search"]:
        middle = len(self._rules) // 2
        return _Search(self._rules[:middle]), _Search(self._rules[middle:])


def _lines(body: bytes) -> Iterator[_Line]:
    _, text = html_to_unicode("charset=utf-8", body)  # a byte order mark overrides this
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = " ".join(line.partition("#")[0].split())
        may_hold_several = "<" in line or line.find(" ") < line.rfind(":")
        for part in map(str.strip, _NEXT_FIELD.split(line)) if may_hold_several else [line]:
            if (found := _FIELD.match(part)) and found.lastgroup:
                yield _Line(number, found.lastgroup, part[found.end() :].strip(), part)


def _lines_for(token: str, lines: Iterator[_Line]) -> list[_Line]:
    """Those of the groups that name the robot or, if none does, of the groups for any robot."""
    name = re.compile(rf"(?i)(?<![\w-]){re.escape(token)}(?![\w-])")
    ungrouped: list[_Line] = []
    groups: dict[str, list[_Line]] = {}
    audience: set[str] | None = None
    has_rules = False  # only a rule ends a group's list of names (RFC 9309, section 2.2.4)
    for line in lines:
        if line.field == "agent":
            if has_rules or audience is None:
                audience, has_rules = set(), False
            for whom, pattern in (("us", name), ("any", _ANY_ROBOT)):
                if pattern.search(line.value):
                    audience.add(whom)
                    groups.setdefault(whom, [])
        elif audience is not None:
            has_rules |= line.field in ("allow", "disallow")
            for whom in audience:
                groups[whom].append(line)
        elif line.field in ("signal", "delay"):  # above every group, they speak to every robot
            ungrouped.append(line)
    return ungrouped + groups.get("us", groups.get("any", []))


def _delay(line: _Line) -> float:
    found = _SECONDS.match(line.value)
    return min(float(found[1].replace(",", ".")), _LONGEST_DELAY) if found else 0


def _signal_rules(lines: list[_Line]) -> Iterator[_Rule]:
    for line in lines:
        if line.field == "signal" and (answers := _AI_INPUT.findall(line.value.lower())):
            path = line.value.split()[0] if line.value.startswith(("/", "*")) else "/"
            yield _Rule(path, "no" in answers, line)


def _precedence(rule: _Rule) -> tuple[int, bool]:
    """The longest path wins. In a tie Allow beats Disallow, but a reservation beats a yes."""
    octets = len(quote(unquote_to_bytes(rule.path), safe=string.punctuation))
    return -octets, rule.says_no != (rule.line.field == "signal")
