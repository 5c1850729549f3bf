"""Write how a feed's read ended."""

import logging

import psycopg

from aubebot.collector import timetable
from aubebot.collector.entries import row_for
from aubebot.collector.intake import Intake
from aubebot.collector.results import FeedRead, FeedStopped
from aubebot.line.run import Run
from aubebot.reading.feeds import memory
from aubebot.store import exclusions, ledger, notices, reads

logger = logging.getLogger(__name__)


def save_read(run: Run, read: FeedRead) -> int:
    """Returns how many items were new."""
    db, source, now = run.db, read.source, run.clock.now()
    new, contents = 0, None
    if read.feed is None and not source.has_waiting:
        reads.succeeded(db, source.id, now, read.max_age, read.edition, None)
    else:
        with db.transaction():  # validators never commit before their entries
            new, contents = _save_entries(run, read)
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


def _save_entries(run: Run, read: FeedRead) -> tuple[int, reads.Contents | None]:
    db, source, feed, now = run.db, read.source, read.feed, run.clock.now()
    exclusions.hold_still(db)
    run.exclusions.refresh()  # those that came while the answer was on its way count too

    def exclusion(url: str | None) -> str | None:
        return run.exclusions.covering(url) or run.exclusions.covering(read.url)

    entries = feed.entries if feed else []
    skipped = {entry.key: target for entry in entries if (target := exclusion(entry.url))}
    offered = {one.key: row_for(one, read, run.policy) for one in entries if one.key not in skipped}
    limit = run.policy.items_per_read
    intake = Intake(db, source.id, source.has_waiting, limit, now, exclusion, read.keep)
    rows, overflowed = intake.take(feed, offered)
    dates = [row.published_at for row in rows]
    rate = timetable.rate_after(source, dates, now) if rows else None
    if feed is None:
        if rate is not None:
            reads.note_new(db, source.id, rate, now)
        return len(rows), None
    if feed.on_board is not None:
        notices.note_withdrawn(db, source.id, feed.on_board, now)
        notices.drop_words(db, run.policy.withdrawn_seconds, now)
    return len(rows), reads.Contents(
        title=feed.title,
        ttl_seconds=feed.ttl_seconds,
        feed_memory=memory.without(feed.memory, skipped),
        skipped_for=sorted(set(skipped.values())),
        overflowed=overflowed,
        items_a_day=rate,
    )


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
