"""What pipelines, extensions and `-O` receive: each new row of `items`, once."""

from dataclasses import dataclass
from datetime import date, datetime


@dataclass(repr=False)
class NewsItem:
    """Each field is the column of that name, which docs/search.md describes."""

    id: int
    source_id: int
    url: str | None
    title: str
    summary: str
    language: str | None
    published_at: datetime | None
    collected_at: datetime
    text_status: str
    authors: list[str]
    categories: list[str]
    publisher: str | None
    final_url: str | None
    updated_at: datetime | None
    published_on: date | None
    reference: str | None
    ends_on: date | None
    attachments: list[str]

    def __repr__(self) -> str:
        """Without the publisher's words, which no log may hold."""
        return f"<item {self.id} {self.url}>"


@dataclass(repr=False)
class NewsItemWithBody(NewsItem):
    """Only when `body` is asked for by name, in FEED_EXPORT_FIELDS or in an export's `fields`."""

    body: str | None
