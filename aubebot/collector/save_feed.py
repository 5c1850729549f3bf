"""Write how a feed's read ended."""

import logging
from contextlib import nullcontext

import psycopg

from aubebot.collector import timetable
from aubebot.collector.entries import row_for
from aubebot.collector.new_entries import NewEntries
from aubebot.collector.results import FeedRead, FeedStopped
from aubebot.line.run import Run
from aubebot.reading.feeds import memory
from aubebot.store import exclusions, index_sitemaps, ledger, notices, reads, source_kinds
from aubebot.store.database import Database

logger = logging.getLogger(__name__)


def save_read(run: Run, read: FeedRead) -> int:
    """Returns how many items were new."""
    db, source, now = run.db, read.source, run.clock.now()
    new, contents, is_saved = 0, None, False
    has_entries = read.feed is not None or source.has_waiting
    # Validators never commit before their entries. An unchanged feed takes one statement.
    with db.transaction() if has_entries or read.kind != "feed" else nullcontext():
        if has_entries:
            new, contents = _save_entries(run, read)
        _save_sitemaps(db, read)
        is_saved = reads.succeeded(
            db,
            source,
            now,
            kind=read.kind,
            max_age=read.max_age,
            problem=read.problem,
            edition=read.edition,
            contents=contents,
        )
        if has_entries and not is_saved:
            new = 0
            raise psycopg.Rollback
    if read.moved_to and is_saved:
        reads.move(db, source.id, read.moved_to, now)
        change = "its feed is" if source.advertised_url else "moved to"
        logger.info("%s: %s %s", source.url, change, read.moved_to)
    if read.edition is None:
        run.stats.count("feeds/bytes_saved", source.body_bytes or 0)
    run.stats.count("feeds/read" if contents else "feeds/unchanged")
    run.stats.count("items/new", new)
    if new:
        logger.info("%s: %d new", source.url, new)
    return new


def _save_sitemaps(db: Database, read: FeedRead) -> None:
    if read.kind == "sitemap":
        source_kinds.note_answer(db, read.request_id, "sitemap")
    for request_id, part in read.parts.items():
        source_kinds.note_answer(db, request_id, "sitemap")
        index_sitemaps.save(db, read.source.id, part)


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
    new_entries = NewEntries(db, source, limit, now, exclusion, read.keep)
    rows, overflowed = new_entries.take(feed, offered)
    dates = [row.published_at for row in rows]
    rate = timetable.rate_after(source, dates, now) if rows else None
    if feed is None:
        if rate is not None:
            reads.note_new(db, source.id, rate, now)
        return len(rows), None
    if feed.on_board is not None:
        notices.note_withdrawn(db, source.id, feed.on_board, now)
    return len(rows), reads.Contents(
        title=feed.title,
        ttl_seconds=feed.ttl_seconds,
        feed_memory=memory.without(feed.memory, skipped),
        skipped_for=sorted(set(skipped.values())),
        filter_version=source.filter_version,
        overflowed=overflowed,
        items_a_day=rate,
    )


def save_stop(run: Run, stopped: FeedStopped) -> None:
    db, source, stop, now = run.db, stopped.source, stopped.stop, run.clock.now()
    if stop.outcome == "postponed":
        run.stats.count("feeds/postponed")
        return
    exchange = stopped.fetch.exchange
    was_asked = bool(exchange or stopped.fetch.parent_id)
    reason = stop.reason
    if source.advertised_url:
        reason = f"the feed that it advertises, {source.advertised_url}: {reason}"
    with db.transaction():
        reads.failed(db, source.id, stop.outcome, reason, now, was_asked)
        if exchange:
            ledger.note_error(db, exchange.ledger_id, stop.reason)
        if exchange and exchange.status == 410:
            reads.close(db, source.id, "HTTP 410: the publisher has withdrawn the feed", now)
    run.stats.count("feeds/excluded" if stop.outcome == "excluded" else "feeds/failed")
    logger.info("%s: %s", source.url, reason)
