"""Cut an XML feed into its entries without parsing them.

A known entry then costs a hash, and a broken one cannot spoil its neighbours.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aubebot.reading.feeds import feed_limits
from aubebot.reading.feeds.raw import NotAFeed, PastLimit, check_limit

_ROOTS = (b"rss", b"feed", b"rdf", b"channel")
_ENTRIES = (b"item", b"entry")
_TOKEN = re.compile(
    rb"<(?:(!\[CDATA\[|!--)|(/?)(?:([^\s<>/:]{1,60}):)?(item|entry|rss|feed|rdf|channel|html)"
    rb"(?:\s[^<>]*|/)?>)",
    re.IGNORECASE,
)
_CLOSERS = {b"![cdata[": b"]]>", b"!--": b"-->"}
_FEED_PREFIX = re.compile(
    rb"""(?i)xmlns:([^\s<>=]{1,60})\s*=\s*["']https?://"""
    rb"""(?:www\.w3\.org/2005/atom|purl\.org/(?:atom/ns|rss/1\.0)|backend\.userland\.com/rss2)"""
    rb"""[/#]?["']"""
)
_DECLARATION = re.compile(rb"""<!ENTITY\s+([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)""")
_CDATA_OR_REFERENCE = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([\w.:-]+);", re.DOTALL)
_ENTRY_END = re.compile(rb"</(?:item|entry)>")


class Parts(NamedTuple):
    head: bytes  # the document without its entries
    entries: list[bytes]
    prefixes: set[str]  # those that stand for RSS or Atom itself


class _Tag(NamedTuple):
    prefix: bytes
    name: bytes
    closes: bool
    start: int
    end: int


def split(xml: bytes) -> Parts | None:
    """None when `xml` is no feed at all."""
    check_limit(xml.count(b"<"), feed_limits.MARKS, "tags")
    root = next(_tags(xml), None)
    if root is None or root.closes or root.name not in _ROOTS:
        return None
    xml = _with_entities(xml[: root.start], xml[root.start :])
    tags = list(_tags(xml))
    prefixes = _own_prefixes(xml, root, tags)
    enders = (b"rss", b"channel") if root.name == b"rss" else (root.name,)
    marks: list[_Tag] = []
    end, roots_open = None, 0
    for tag in tags:
        if tag.prefix not in prefixes and (tag.prefix, tag.name) != (root.prefix, root.name):
            continue  # another vocabulary's <x:item> or <x:rss>
        is_in_entry = bool(marks) and not marks[-1].closes
        if tag.name in _ENTRIES:
            marks.append(tag)
            check_limit((len(marks) + 1) // 2, feed_limits.ENTRIES, "entries")
            end = None
        elif tag.name in enders and not is_in_entry:
            if tag.name == root.name:
                roots_open += -1 if tag.closes else 1
            if tag.closes:
                end = tag.end
            if not roots_open:
                break
    if end is None or (marks and not marks[-1].closes):
        raise NotAFeed("the feed is truncated: it stops before its closing tag")
    head, entries, position = [], [], 0
    for start, stop in _spans(marks):
        head.append(xml[position:start])
        entries.append(xml[start:stop])
        position = stop
    names = {prefix.decode(errors="replace") for prefix in prefixes}
    return Parts(b"".join([*head, xml[position:end]]), entries, names)


def _own_prefixes(xml: bytes, root: _Tag, tags: list[_Tag]) -> set[bytes]:
    """The root's, and those declared for RSS or Atom. RDF is only a wrapper."""
    prefixes = {b"", b"" if root.name == b"rdf" else root.prefix}
    if any(tag.prefix and tag.name != b"rdf" for tag in tags):
        prefixes.update(_FEED_PREFIX.findall(xml))
    return prefixes


def _tags(xml: bytes) -> Iterator[_Tag]:
    """The tags that give a feed its shape, outside comments and CDATA."""
    position = 0
    ends = dict.fromkeys(_CLOSERS.values(), 0)  # the next of each: no stretch is searched twice
    while token := _TOKEN.search(xml, position):
        position = token.end()
        if not token[1]:
            if not token[0].endswith(b"/>"):
                yield _Tag(token[3] or b"", token[4].lower(), bool(token[2]), *token.span())
            continue
        closer = _CLOSERS[token[1].lower()]
        if 0 <= ends[closer] < position:
            ends[closer] = xml.find(closer, position)
        # A section that the publisher left open must not swallow the entries that follow it.
        again = xml.find(token[0], position, max(0, ends[closer]))
        if again < 0 or not _ENTRY_END.search(xml, position, again):
            position = max(position, ends[closer])


def _spans(marks: list[_Tag]) -> Iterator[tuple[int, int]]:
    """An <item> inside an item belongs to it, unless closing tags are missing."""
    may_nest = 2 * sum(mark.closes for mark in marks) >= len(marks)
    depth = start = 0
    for mark in marks:
        if mark.closes:
            if depth == 1:
                yield start, mark.end
            depth = max(0, depth - 1)
        elif depth and may_nest:
            depth += 1
        else:
            if depth:
                yield start, mark.start
            depth, start = 1, mark.start


def _with_entities(prolog: bytes, xml: bytes) -> bytes:
    """Put in the entities that the DOCTYPE declares. An external one is never loaded."""
    if b"<!ENTITY" not in prolog:
        return xml
    check_limit(prolog.count(b"<!ENTITY"), feed_limits.ENTITIES, "entity declarations")
    values = {name: double or single for name, double, single in _DECLARATION.findall(prolog)}
    for name in (b"amp", b"lt", b"gt", b"quot", b"apos"):
        values.pop(name, None)
    for value in values.values():
        if any(found[1] in values for found in _CDATA_OR_REFERENCE.finditer(value)):
            raise PastLimit("it declares entities made of other entities")
    growth = 0

    def value_of(found: re.Match[bytes]) -> bytes:
        nonlocal growth
        value: bytes = values.get(found[1], found[0])
        growth += max(0, len(value) - len(found[0]))
        check_limit(growth, feed_limits.ENTITY_GROWTH_BYTES, "bytes added by entities")
        return value

    return _CDATA_OR_REFERENCE.sub(value_of, xml)
