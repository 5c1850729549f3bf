"""A feed's answer, as what is to be stored of it."""

import hashlib

from scrapy.http import Response

from aubebot.collector.results import FeedRead
from aubebot.line.fetch import FeedFetch, Stop, content_type, header
from aubebot.line.run import Run
from aubebot.middlewares.conditional import validators_of
from aubebot.reading.feeds.feed import Choice, Feed, read_answer, read_news
from aubebot.reading.feeds.sitemap import Index, Sitemap
from aubebot.reading.feeds.web_page import WebPage
from aubebot.reading.rules.headers import max_age
from aubebot.store import reads, source_kinds
from aubebot.store.reads import Edition, Source


def unread(response: Response, fetch: FeedFetch, source: Source, home: str) -> FeedRead:
    """`home` is the last address that permanent redirects alone have led to."""
    cache_control = header(response, "Cache-Control")
    silent_304 = response.status == 304 and not cache_control
    hint = None if silent_304 else max_age(cache_control)
    moved_to = home if home != source.url else None
    return FeedRead(source, fetch, response.url, moved_to, hint, source.kind or "feed")


async def fill(run: Run, read: FeedRead, response: Response) -> Index | WebPage | None:
    """Give `read` the entries that have changed, or return what came instead. Raises Stop."""
    if response.status == 304:
        return None
    read.edition = edition_of(run, response, read.fetch)
    if read.edition.body_digest == read.source.body_digest:
        return None
    choice = choice_for(run, read.source)
    found = await run.sandbox.read(
        "feed", read_answer, response.body, response.url, content_type(response), choice
    )
    if isinstance(found, Feed):
        read.kind, read.feed = "feed", found
        return None
    if isinstance(found, WebPage):
        return found
    read.kind = "sitemap" if isinstance(found, Sitemap) else "sitemap index"
    if not run.policy.sitemaps:
        if read.source.kind != "feed":  # which may well be back
            source_kinds.note_answer(run.db, read.request_id, read.kind)
            source_kinds.set_aside(run.db, read.source.id, read.source.url, read.kind)
        raise Stop("failed", source_kinds.SITEMAPS_ARE_OFF)
    if isinstance(found, Index):
        return found
    if found.news is None:
        raise Stop("failed", "this is a sitemap, but no news sitemap: it has no <news:news>")
    read.feed = await run.sandbox.read("sitemap", read_news, found.news, read.url, choice, ())
    return None


def edition_of(run: Run, response: Response, fetch: FeedFetch) -> Edition:
    assert fetch.exchange
    limit = run.policy.items_per_read  # under another, the same bytes give other entries
    digest = hashlib.sha256(response.body + str(limit).encode()).digest()
    return Edition(response.url, *validators_of(response), digest, fetch.exchange.size)


def choice_for(run: Run, source: Source) -> Choice:
    memory = reads.feed_memory(run.db, source.id)
    return Choice(run.policy.items_per_read, run.clock.now(), memory, source.filter)
