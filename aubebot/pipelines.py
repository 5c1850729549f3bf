"""Our pipelines write to PostgreSQL. Other people's then receive the rows that were new."""

import logging
from collections.abc import Iterator
from contextlib import suppress

import psycopg
from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from aubebot.collector import save_feed, save_page
from aubebot.collector.outage import Outage
from aubebot.collector.results import FeedRead, FeedStopped, PageStopped, Result
from aubebot.common.addresses import host_of
from aubebot.common.words import counted
from aubebot.items import NewsItem, NewsItemWithBody
from aubebot.line import scrapy_internals
from aubebot.line.component import Component
from aubebot.line.fetch import Stop
from aubebot.store import backlog, items
from aubebot.store.database import explain

logger = logging.getLogger(__name__)


class Store(Component):
    """Writes each fetch's result in one transaction.

    The spider calls `save` instead of yielding, so that a row is stored before any other pipeline
    can fail, and so that whole texts never travel past other people's components.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._outage = Outage[FeedStopped](self.run.link)

    def save(self, result: Result) -> int:
        """Returns how many items were new."""
        for stopped in self._outage.cleared():
            self._save_or_halt(stopped)
        if isinstance(result, FeedStopped):
            worked = result.source.outcome in ("read", "unchanged")
            if self._outage.holds(result, result.stop, host_of(result.source.url), worked):
                return 0
        return self._save_or_halt(result)

    def close_spider(self) -> None:
        run = self.run
        run.link.is_down, failures = self._outage.verdict()
        if run.link.is_down:
            run.stats.count("feeds/offline", len(failures))
            logger.warning(
                "We are offline: the last %s asked gave no answer (%s). "
                "This does not count against them, and the next run tries again.",
                counted(len(run.link.silent), "host"),
                failures[-1].stop.reason,
            )
        else:
            for stopped in failures:
                self._save_or_halt(stopped)
        if not run.fault:
            with suppress(psycopg.Error):  # only the summary needs it
                run.stats.count("pages/waiting", backlog.size(run.db))

    def _save_or_halt(self, result: Result) -> int:
        try:
            return 0 if self.run.fault else self._save_or_blame(result)
        except psycopg.Error as error:
            self.run.halt(error)
            return 0

    def _save_or_blame(self, result: Result) -> int:
        try:
            return self._save(result)
        except psycopg.errors.DeadlockDetected:  # with an editor's command, which has now won
            return self._save(result)
        except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded) as error:
            stop = Stop("failed", f"PostgreSQL refused what was read: {explain(error)}")
            if isinstance(result, FeedRead | FeedStopped):
                return self._save(FeedStopped(result.source, result.fetch, stop))
            return self._save(PageStopped(result.fetch, stop))

    def _save(self, result: Result) -> int:
        if isinstance(result, FeedRead):
            return save_feed.save_read(self.run, result)
        if isinstance(result, FeedStopped):
            save_feed.save_stop(self.run, result)
        else:
            save_page.save(self.run, result)
        return 0


class PassOnNewItems(Component):
    """Sends the new items through the other pipelines once the last request has ended.

    Their pages are settled by then, and a slow pipeline delays no request. What a killed run had
    stored is passed on by the next.
    """

    def last_items(self) -> Iterator[NewsItem]:
        if self.run.fault:
            return
        try:
            if scrapy_internals.someone_wants_items(self.crawler):
                kind = NewsItemWithBody if self._body_is_asked_for() else NewsItem
                columns = ItemAdapter.get_field_names_from_class(kind) or []
                yield from (kind(*row) for row in items.not_passed_on(self.run.db, columns))
            items.mark_passed_on(self.run.db)
        except psycopg.Error as error:
            self.run.halt(error)

    def _body_is_asked_for(self) -> bool:
        settings = self.crawler.settings
        exports = scrapy_internals.exported_fields(settings)
        named = [settings.getdictorlist("FEED_EXPORT_FIELDS"), *exports]
        # An export that names no fields would take whatever the item has.
        return all(exports) and any("body" in (fields or ()) for fields in named)
