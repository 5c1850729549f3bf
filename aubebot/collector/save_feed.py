"""Write how a feed's read ended."""

import logging

import psycopg

from aubebot.collector import timetable
from aubebot.collector.entries import row_for
from aubebot.collector.results import FeedRead, FeedStopped
from aubebot.line.run import Run
from aubebot.reading.feeds.feed import Feed
from aubebot.store import exclusions, items, ledger, reads

logger = logging.getLogger(__name__)


def save_read(run: Run, read: FeedRead) -> int:
    """Returns how many items were new."""
    db, source, now = run.db, read.source, run.clock.now()
    new, contents = 0, None
    if read.feed is None:
        reads.succeeded(db, source.id, now, read.max_age, read.edition, None)
    else:
        with db.transaction():  # validators never commit before their entries
            new, contents = _save_entries(run, read, read.feed)
            if not reads.succeeded(db, source.id, now, read.max_age, read.edition, contents):
                new = 0
                raise psycopg.Rollback
    if read.moved_to:
        reads.move(db, source.id, read.moved_to, now)
        logger.info("%s: moved to %s", source.url, read.moved_to)
    if read.edition is None:
        run.stats.count("feeds/bytes_saved", source.body_bytes or 0)
    run.stats.count("feeds/read" if contents else "feeds/unchanged")
    run.stats.count("items/new", new)
    if new:
        logger.info("%s: %d new", source.url, new)
    return new


def _save_entries(run: Run, read: FeedRead, feed: Feed) -> tuple[int, reads.Contents]:
    source, now = read.source, run.clock.now()
    exclusions.hold_still(run.db)
    run.exclusions.refresh()  # those that came while the answer was on its way count too
    excluded = run.exclusions.covering
    rows = [
        row_for(entry, read, run.policy)
        for entry in feed.entries
        if not (excluded(entry.url) or excluded(read.url))
    ]
    new, missed_some = items.save(run.db, source.id, feed, rows, now)
    overflowed = missed_some and source.body_digest is not None
    dates = [row.published_at for row in rows[:new]]
    rate = timetable.rate_after(source, dates, now) if new else None
    return new, reads.Contents(feed.title, feed.ttl_seconds, feed.memory, overflowed, rate)


def save_stop(run: Run, stopped: FeedStopped) -> None:
    db, source, stop, now = run.db, stopped.source, stopped.stop, run.clock.now()
    if stop.outcome == "postponed":
        run.stats.count("feeds/postponed")
        return
    exchange = stopped.fetch.exchange
    was_asked = bool(exchange or stopped.fetch.hops)
    with db.transaction():
        reads.failed(db, source.id, stop.outcome, stop.reason, now, was_asked)
        if exchange:
            ledger.note_error(db, exchange.ledger_id, stop.reason)
        if exchange and exchange.status == 410:
            reads.close(db, source.id, "HTTP 410: the publisher has withdrawn the feed", now)
    run.stats.count("feeds/excluded" if stop.outcome == "excluded" else "feeds/failed")
    logger.info("%s: %s", source.url, stop.reason)
