"""What the feeds spider hands to the `Store` pipeline: one value for each way that a fetch can end.

None has a repr, so that no log can show a publisher's text.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from aubebot.line.fetch import FeedFetch, Fetch, PageFetch, Stop
from aubebot.reading.articles.article import Article
from aubebot.reading.feeds.feed import Feed
from aubebot.store.index_sitemaps import Part
from aubebot.store.item_row import Row
from aubebot.store.reads import Edition, Source
from aubebot.store.source_kinds import SourceKind


@dataclass(repr=False)
class FeedRead:
    source: Source
    fetch: FeedFetch
    url: str  # the address that answered
    moved_to: str | None
    max_age: float | None
    kind: SourceKind
    edition: Edition | None = None  # None after a 304
    feed: Feed | None = None  # None when it is unchanged
    keep: Callable[[Sequence[Row]], list[Row]] = list  # takes out the texts that are reserved
    # Of an index: the sitemaps that answered, by their requests, and what is wrong with the others.
    parts: dict[int, Part] = field(default_factory=dict)
    problem: str | None = None

    @property
    def request_id(self) -> int:
        assert self.fetch.exchange
        return self.fetch.exchange.ledger_id


@dataclass(repr=False)
class FeedStopped:
    source: Source
    fetch: Fetch
    stop: Stop


@dataclass(repr=False)
class PageRead:
    fetch: PageFetch
    article: Article


@dataclass(repr=False)
class PageMoved:
    fetch: PageFetch
    address: str
    hop: PageFetch


@dataclass(repr=False)
class PageStopped:
    fetch: PageFetch
    stop: Stop


Result = FeedRead | FeedStopped | PageRead | PageMoved | PageStopped
