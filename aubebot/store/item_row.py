"""The columns of `items` that an entry gives."""

from dataclasses import dataclass, field, fields
from datetime import date, datetime


@dataclass(slots=True, repr=False)
class Row:
    """An entry as the policy lets it be stored."""

    guid: str | None
    url: str | None
    title: str
    summary: str
    body: str | None
    language: str | None
    published_at: datetime | None
    feed_chars: int
    text_status: str
    text_reason: str | None
    page_url: str | None
    published_on: date | None = None
    authors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    publisher: str | None = None
    publisher_site: str | None = None
    reference: str | None = None
    ends_on: date | None = None
    attachments: list[str] = field(default_factory=list)


COLUMNS = [field.name for field in fields(Row)]
