"""Holds a feed's read until it is known which of its texts may be kept."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from scrapy.crawler import Crawler

from aubebot.collector.reservations import Keeper
from aubebot.collector.results import FeedRead
from aubebot.common.addresses import origin_of
from aubebot.common.url_keys import page_key
from aubebot.line.run import Run
from aubebot.middlewares.article_origins import ArticleOrigins, Unknown
from aubebot.middlewares.origin_file import rule_files_of
from aubebot.store import reads


def admit(crawler: Crawler, read: FeedRead, save: Callable[[FeedRead], None]) -> None:
    """Call `save`: at once, or when the robots.txt and tdmrep.json that it takes have answered."""
    run, source, feed = Run.of(crawler), read.source, read.feed
    origins = crawler.get_downloader_middleware(ArticleOrigins)
    assert origins
    keeper = partial(Keeper, rule_files_of(run), source.id, [source.url, read.url])
    if run.policy.tdm != "off":
        read.keep = keeper({})  # entries that waited for room can come with a 304
    if run.policy.tdm == "off" or feed is None:
        if read.edition:  # it came whole, and none of it waits
            origins.note_wait(source.id, False)
        save(read)
        return
    keeps_texts, least = run.policy.read_pages == "short-summary", run.policy.short_summary_chars
    full = [entry for entry in feed.entries if keeps_texts and len(entry.text) >= least]
    pages = [page_key(entry.url) for entry in full if entry.url]

    def go_on(unknown: Unknown) -> None:
        read.keep = keeper(unknown)
        must_wait = bool(full and unknown.keys() & {origin_of(url) for url in (read.url, *pages)})
        if must_wait:
            origins.note_wait(source.id, True)
            _leave_unread(run, read)
        save(read)
        if not must_wait and not unknown and not run.fault:
            origins.note_wait(source.id, False)

    origins.when_known(read.fetch.request(read.url), source.url, pages, go_on)


def _leave_unread(run: Run, read: FeedRead) -> None:
    """So that a later read parses these entries again."""
    assert read.feed and read.edition
    read.edition.body_digest = b""
    read.feed = replace(read.feed, memory=reads.feed_memory(run.db, read.source.id))
