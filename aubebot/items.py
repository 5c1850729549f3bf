"""What the feeds spider hands to the pipeline: one value for each way that a fetch can end.

None has a repr, so that no log can show a publisher's text.
"""

from dataclasses import dataclass

from aubebot.line.errand import Errand, Stop
from aubebot.reading.article import Article
from aubebot.reading.feed import Feed
from aubebot.store.reads import Edition, Source


@dataclass(repr=False)
class FeedRead:
    source: Source
    errand: Errand
    url: str  # the address that answered
    moved_to: str | None
    max_age: float | None
    edition: Edition | None = None  # None after a 304
    feed: Feed | None = None  # None when it is unchanged


@dataclass(repr=False)
class FeedStopped:
    source: Source
    errand: Errand
    stop: Stop


@dataclass(repr=False)
class PageRead:
    errand: Errand
    article: Article


@dataclass(repr=False)
class PageMoved:
    errand: Errand
    address: str
    hop: Errand


@dataclass(repr=False)
class PageStopped:
    errand: Errand
    stop: Stop


Fetched = FeedRead | FeedStopped | PageRead | PageMoved | PageStopped
