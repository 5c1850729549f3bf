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
from aubebot.reading.feeds import memory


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
    full_texts = {
        entry.key: origin_of(page_key(entry.url or read.url))
        for entry in feed.entries
        if keeps_texts and len(entry.text) >= least
    }

    def go_on(unknown: Unknown) -> None:
        read.keep = keeper(unknown)
        own = origin_of(read.url)
        left = [key for key, origin in full_texts.items() if origin in unknown or own in unknown]
        if left:  # a later read must parse these entries again
            assert read.edition
            read.edition.body_digest = b""
            read.feed = replace(feed, memory=memory.without(feed.memory, left))
            origins.note_wait(source.id, True)
        save(read)
        if not left and not run.fault:
            origins.note_wait(source.id, False)

    origins.when_known(read.fetch.request(read.url), source.url, set(full_texts.values()), go_on)
