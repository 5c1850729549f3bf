"""One entry, cleaned: plain text, an absolute link, a date and a language."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple
from urllib.parse import urljoin

from aubebot.common import limits
from aubebot.reading.feeds import credits, notices
from aubebot.reading.feeds.dates import bare_day, names_zone, read_date
from aubebot.reading.feeds.raw import Document, PastLimit, RawEntry, RawText
from aubebot.reading.language import detect_language, language_code
from aubebot.reading.links import clean_link
from aubebot.reading.text import headline, one_line, visible_text

_MADE_UP_TITLE_CHARS = 100
_YEAR_SECONDS = 366 * 86400


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    key: bytes  # the hash of the entry as the feed wrote it
    guid: str | None
    url: str | None
    title: str
    summary: str
    text: str  # the longer of content and summary
    language: str | None
    published_at: datetime | None
    published_on: date | None = None  # when the feed gives a day and no time
    authors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    publisher: str | None = None
    publisher_site: str | None = None
    notice: notices.Notice | None = None
    past_limit: str | None = None  # why some of its text was left unread


class Dated(NamedTuple):
    """An entry read just far enough to be chosen or passed over."""

    raw: RawEntry
    published_at: datetime | None = None
    published_on: date | None = None


def dated(raw: RawEntry, document: Document, now: float) -> Dated:
    """With its first date in a possible year, else its first date."""
    doubtful = None
    for text in raw.dates:
        language = raw.language or document.language
        if not language and not names_zone(text):
            language = _guessed_language(raw, document)
        if moment := read_date(text, language):
            found = Dated(raw, moment, bare_day(text, language))
            if moment.year > 1900 and moment.timestamp() < now + _YEAR_SECONDS:
                return found
            doubtful = doubtful or found
    return doubtful or Dated(raw)


def _guessed_language(raw: RawEntry, document: Document) -> str:
    """Never English, which would put the month first on no more than a guess."""
    language = detect_language(f"{document.title.value[:50]} {raw.title.value[:150]}")
    return language if language and language != "en" else ""


def cleaned(key: bytes, one: Dated, document: Document, feed_url: str) -> Entry | None:
    """None for an entry with nothing in it."""
    raw = one.raw
    url = _link(raw, feed_url)
    limits_passed = [raw.past_limit] if raw.past_limit else []

    def text_of(written: RawText) -> str:
        try:
            return visible_text(written)
        except PastLimit as error:
            limits_passed.append(error.limit)
            return ""

    summary = next(filter(None, map(text_of, raw.summaries)), "")
    text = max([summary, *map(text_of, raw.contents)], key=len)
    title = title_of(raw)
    if not title and not url:
        return None
    categories = credits.categories(raw.categories)
    notice = raw.notice and notices.cleaned(raw.notice)
    if notice:
        summary = notices.summary(summary, notice, categories)
    declared = language_code(raw.language[:40]) or language_code(document.language[:40])
    publisher, site = credits.publisher(raw.credit, url, feed_url)
    return Entry(
        key=key,
        guid=guid_of(raw),
        url=url,
        title=title,
        summary=summary,
        text=text,
        language=declared or detect_language(f"{title} {text}"),
        published_at=one.published_at,
        published_on=one.published_on,
        authors=credits.authors(raw.authors),
        categories=categories,
        publisher=publisher,
        publisher_site=site,
        notice=notice,
        past_limit=next(iter(limits_passed), None),
    )


def title_of(raw: RawEntry) -> str:
    """Without cleaning the entry's text, unless it has no title."""
    if title := headline(raw.title):
        return title
    with suppress(PastLimit):
        return _opening(next(filter(None, map(visible_text, (*raw.summaries, *raw.contents))), ""))
    return ""


def guid_of(raw: RawEntry) -> str | None:
    return one_line(raw.guid)[: limits.ADDRESS_CHARS] or None


def _link(raw: RawEntry, base: str) -> str | None:
    for step in filter(None, raw.bases):
        with suppress(ValueError):
            base = urljoin(base, one_line(step[: limits.ADDRESS_CHARS]))
    return next(filter(None, (clean_link(link, base) for link in raw.links if link)), None)


def _opening(text: str) -> str:
    """The first words, for an entry without a title."""
    line = text.partition("\n")[0]
    if len(line) <= _MADE_UP_TITLE_CHARS:
        return line
    return line[:_MADE_UP_TITLE_CHARS].rsplit(" ", 1)[0] + "…"
