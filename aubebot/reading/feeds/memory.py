"""What a source remembers of its feed's entries, so that none is parsed or offered twice."""

import hashlib
import math
import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple, Protocol

from aubebot.reading.feeds.raw import RawEntry

_HEADER = b"v2"  # a memory in any other form counts as none
_RECORD = struct.Struct("<8sd8sIII")
# A date this far ahead is today's news in the wrong time zone.
_CLOCK_SLACK_SECONDS = 12 * 3600
_PASSED_OVER = bytes(8)

Aliases = tuple[int, ...]


class Record(NamedTuple):
    """One entry. It has a mark once it was offered, and aliases while it is passed over."""

    time: float
    mark: bytes = _PASSED_OVER
    aliases: Aliases = (0, 0, 0)

    @property
    def is_passed_over(self) -> bool:
        return self.mark == _PASSED_OVER


class Marked(Protocol):
    @property
    def guid(self) -> str | None: ...
    @property
    def url(self) -> str | None: ...
    @property
    def title(self) -> str: ...
    @property
    def published_at(self) -> datetime | None: ...


def key_of(source: object) -> bytes:
    """The hash of an entry as the feed wrote it."""
    data = source if isinstance(source, bytes) else repr(source).encode()
    return hashlib.sha256(data).digest()[:8]


def mark_of(entry: Marked) -> bytes:
    """The same for an entry and for the item that was made of it."""
    return key_of((entry.guid, entry.url, entry.title, seconds(entry.published_at)))


def seconds(date: datetime | None) -> float:
    return date.timestamp() if date else -math.inf


def rank(time: float, now: float) -> tuple[int, float]:
    """Sorts the newest first, then those without a date, then the nearest future."""
    return (0, -time) if -math.inf < time <= now + _CLOCK_SLACK_SECONDS else (1, time)


def aliases_of(raw: RawEntry, time: float) -> Aliases:
    """By one of these, an entry that was passed over is known when its other bytes change."""
    names = (raw.guid, next(filter(None, raw.links), ""), f"{raw.title.value[:200]} {time}")
    return tuple(zlib.crc32(name.encode(errors="replace")) for name in names)


def successors(gone: Mapping[bytes, Record], came: Mapping[bytes, Record]) -> dict[bytes, bytes]:
    """For each entry that came and is one that has gone, but edited, the key that it had."""
    before, after = _by_own_alias(gone), _by_own_alias(came)
    return {key: before[alias] for alias, key in after.items() if alias in before}


def _by_own_alias(records: Mapping[bytes, Record]) -> dict[tuple[int, int], bytes]:
    """An alias that several entries have tells nothing."""
    named = [(alias, key) for key, one in records.items() for alias in enumerate(one.aliases)]
    counts = Counter(alias for alias, _ in named)
    return {alias: key for alias, key in named if alias[1] and counts[alias] == 1}


def load(memory: bytes) -> dict[bytes, Record] | None:
    """None before a feed's first read."""
    if not memory.startswith(_HEADER) or len(memory) % _RECORD.size != len(_HEADER):
        return None
    records = _RECORD.iter_unpack(memory[len(_HEADER) :])
    return {fields[0]: Record(fields[1], fields[2], fields[3:]) for fields in records}


def dump(records: Iterable[tuple[bytes, Record]]) -> bytes:
    packed = (_RECORD.pack(key, one.time, one.mark, *one.aliases) for key, one in records)
    return b"".join([_HEADER, *packed])


def without(memory: bytes, keys: Collection[bytes]) -> bytes:
    """So that the next read offers those entries again."""
    if not keys:
        return memory
    return dump((key, one) for key, one in (load(memory) or {}).items() if key not in keys)
