"""What every feed format is read into: fields as the publisher wrote them, not yet cleaned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class NotAFeed(ValueError):
    """The body is no whole feed, or is past a limit. The message is for the operator."""


class PastLimit(NotAFeed):
    """Raised inside one entry, it is caught there and costs that entry's text alone."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit)
        self.limit = limit

    def __str__(self) -> str:
        return f"the feed is past a limit: {self.limit}"


class RawText(NamedTuple):
    value: str = ""
    is_plain: bool = False  # declared to hold no markup


class RawNotice(NamedTuple):
    """What only an entry of a notice board has."""

    reference: str
    ends: str
    attachments: list[str]


class RawEntry(NamedTuple):
    """One entry. Of its links, summaries and dates, the first usable one counts."""

    guid: str
    links: list[str]
    title: RawText
    summaries: list[RawText]
    contents: list[RawText]
    dates: list[str]
    language: str = ""
    bases: tuple[str, ...] = ()  # of relative links, outermost first
    authors: Sequence[str] = ()
    categories: Sequence[str] = ()
    credit: tuple[str, str] = ("", "")  # the name and address of the outlet that it comes from
    notice: RawNotice | None = None
    past_limit: str | None = None  # why some of its text was left unread


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    title: RawText
    language: str
    entries: Sequence[Any]  # unread, so that known ones cost only a hash
    read: Callable[[Any], RawEntry]
    ttl_minutes: str = ""
    is_board: bool = False


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise PastLimit(f"more than {limit:,} {what}")
