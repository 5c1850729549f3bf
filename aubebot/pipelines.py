"""Write each fetch's outcome to PostgreSQL, in one transaction."""

import logging

import psycopg
from scrapy.exceptions import DropItem

from aubebot import timetable
from aubebot.exclusions import Exclusions
from aubebot.intake import row_for
from aubebot.items import FeedRead, FeedStopped, Fetched, PageMoved, PageRead, PageStopped
from aubebot.line.errand import Stop
from aubebot.middlewares.base import Component
from aubebot.reading.feed import Feed
from aubebot.store import backlog, exclusions, items, ledger, pages, reads
from aubebot.store.database import explain

logger = logging.getLogger(__name__)

# Sent with `fetched`, and `new`: the number of items that it added.
stored = object()


class Store(Component):
    def process_item(self, item: Fetched) -> None:
        if not self.run.fault:
            try:
                new = self._store_or_blame(item)
            except psycopg.Error as error:
                self.run.halt(error)
            else:
                self.crawler.signals.send_catch_log(stored, fetched=item, new=new)
                self.run.news.set()
        # These carry whole texts, which must not reach an export. `aubebot.export` feeds those.
        raise DropItem("stored", log_level="DEBUG")

    def close_spider(self) -> None:
        if not self.run.fault:
            self.run.count("pages/waiting", backlog.size(self.run.db))

    def _store_or_blame(self, item: Fetched) -> int:
        try:
            return self._store(item)
        except psycopg.errors.DeadlockDetected:  # with an editor's command, which has now won
            return self._store(item)
        except (psycopg.DataError, psycopg.errors.ProgramLimitExceeded) as error:
            stop = Stop("failed", f"PostgreSQL refused what was read: {explain(error)}")
            if isinstance(item, FeedRead | FeedStopped):
                return self._store(FeedStopped(item.source, item.errand, stop))
            return self._store(PageStopped(item.errand, stop))

    def _store(self, item: Fetched) -> int:
        if isinstance(item, FeedRead):
            return self._feed_read(item)
        with self.run.db.transaction():
            match item:
                case FeedStopped():
                    self._feed_stopped(item)
                case PageRead():
                    self._page_read(item)
                case PageMoved():
                    self._page_moved(item)
                case PageStopped():
                    self._page_stopped(item)
        return 0

    def _feed_read(self, read: FeedRead) -> int:
        db, source, now = self.run.db, read.source, self.run.now()
        new, contents = 0, None
        if read.feed is None:
            reads.succeeded(db, source.id, now, read.max_age, read.edition, None)
        else:
            with db.transaction():  # validators never commit before their entries
                new, contents = self._entries(read, read.feed)
                if not reads.succeeded(db, source.id, now, read.max_age, read.edition, contents):
                    new = 0
                    raise psycopg.Rollback
        if read.moved_to:
            reads.move(db, source.id, read.moved_to, now)
            logger.info("%s: moved to %s", source.url, read.moved_to)
        if read.edition is None:
            self.run.count("feeds/bytes_saved", source.body_bytes or 0)
        self.run.count("feeds/read" if contents else "feeds/unchanged")
        self.run.count("items/new", new)
        if new:
            logger.info("%s: %d new", source.url, new)
        return new

    def _entries(self, read: FeedRead, feed: Feed) -> tuple[int, reads.Contents]:
        source, now = read.source, self.run.now()
        excluded = self._exclusions().covering
        rows = [
            row_for(entry, read, self.policy)
            for entry in feed.entries
            if not (excluded(entry.url) or excluded(read.url))
        ]
        new, missed_some = items.save(self.run.db, source.id, feed, rows, now)
        overflowed = missed_some and source.body_digest is not None
        dates = [row.published_at for row in rows[:new]]
        rate = timetable.rate_after(source, dates, now) if new else None
        return new, reads.Contents(feed.title, feed.ttl_seconds, feed.memory, overflowed, rate)

    def _exclusions(self) -> Exclusions:
        """Those that came while the answer was on its way count too."""
        exclusions.hold_still(self.run.db)
        self.run.refresh_exclusions()
        return self.run.exclusions

    def _feed_stopped(self, stopped: FeedStopped) -> None:
        db, source, stop, now = self.run.db, stopped.source, stopped.stop, self.run.now()
        if stop.outcome == "postponed":
            self.run.count("feeds/postponed")
            return
        exchange = stopped.errand.exchange
        reads.failed(
            db, source.id, stop.outcome, stop.reason, now, bool(exchange or stopped.errand.hops)
        )
        if exchange:
            ledger.note_error(db, exchange.ledger_id, stop.reason)
        if exchange and exchange.status == 410:
            reads.close(db, source.id, "HTTP 410: the publisher has withdrawn the feed", now)
        self.run.count("feeds/excluded" if stop.outcome == "excluded" else "feeds/failed")
        logger.info("%s: %s", source.url, stop.reason)

    def _page_read(self, read: PageRead) -> None:
        assert read.errand.page
        if target := self._exclusions().covering(read.errand.page):
            pages.settle(self.run.db, read.errand.page, "failed", f"{target} was excluded")
            return
        article = read.article
        pages.settle(self.run.db, read.errand.page, "page", None, article.text, article.language)
        self.run.count("pages/page")

    def _page_moved(self, moved: PageMoved) -> None:
        hop = moved.hop
        assert moved.errand.page and hop.page and hop.parent_id
        db = self.run.db
        pages.redirect(db, moved.errand.page, hop.page, moved.address, hop.hops, hop.parent_id)

    def _page_stopped(self, stopped: PageStopped) -> None:
        db, errand, stop = self.run.db, stopped.errand, stopped.stop
        assert errand.page
        status: str = stop.outcome
        if status in ("forbidden", "excluded"):
            status = "disallowed" if status == "excluded" and not errand.exchange else "failed"
        if errand.exchange is None:
            if status in ("postponed", "unreached"):
                pages.settle_later(db, errand.page, stop.reason)
                return
            # An address that one source may not reach can be another's own loopback origin.
            source_id = errand.source_id if stop.outcome == "forbidden" else None
            pages.turn_down(db, errand.page, status, stop.reason, source_id)
        elif not stop.transient:
            pages.settle(db, errand.page, status, stop.reason)
        elif pages.retry_or_settle(db, errand.page, status, stop.reason):
            status = "to try again"
        self.run.count(f"pages/{status}")
        logger.info("%s: %s (%s)", errand.page, status, stop.reason)
