"""What every feed format is read into: fields as the publisher wrote them, not yet cleaned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Any, NamedTuple


class NotAFeed(ValueError):
    """The body is no whole feed, or is past a limit. The message is for the operator."""


class RawText(NamedTuple):
    value: str = ""
    is_plain: bool = False  # declared to hold no markup


class RawEntry(NamedTuple):
    """One entry. Where a field is a list, its first usable value counts."""

    guid: str
    links: list[str]
    title: RawText
    summaries: list[RawText]
    contents: list[RawText]
    dates: list[str]
    language: str = ""
    bases: tuple[str, ...] = ()  # of relative links, outermost first


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    title: RawText
    language: str
    entries: Sequence[Any]  # unread, so that known ones cost only a hash
    read: Callable[[Any], RawEntry]
    ttl_minutes: str = ""
    zone: tzinfo = UTC  # of dates that name none


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise NotAFeed(f"the feed is past a limit: more than {limit:,} {what}")
