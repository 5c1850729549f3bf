"""Send what is waiting, one socket at a time. A row leaves the outbox only once it was accepted."""

import logging
import re
import time
from datetime import datetime, timedelta

import psycopg

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.newsroom.drafts import corrections
from aubebot.newsroom.watches import messages
from aubebot.policy import Policy
from aubebot.store import locks, notifications, watches
from aubebot.store.database import Database, connect, explain
from aubebot.store.notifications import Receiver

logger = logging.getLogger(__name__)

# No delivery starts after this long, or after so much was lost on receivers that failed.
_MOST_SECONDS = 300
_MOST_SECONDS_LOST = 45
_MOST_ROWS = 2000  # for a receiver and run, so that no mail is too large to be accepted
_PROBLEM = "problem: "
# What changes in a problem's wording while the problem stays the same.
_PASSING_DETAIL = re.compile(r"(?<=Run )\d+|[\d.,]+ (s|min|h|days)\b|: [^:]*messages are kept")


def after_run(config: Config, policy: Policy) -> None:
    """Call it once the line is free. What fails here fails no crawl: the next run sends it."""
    try:
        with connect(config, "aubebot notifications", migrate=False) as db:
            locks.limit_waits(db, 1)  # a transaction left open must not keep the run from ending
            deliver(db, policy)
    except (AubeBotError, psycopg.Error) as error:
        cause = explain(error) if isinstance(error, psycopg.Error) else error
        logger.warning("Notifications wait for the next run: %s", cause)


def deliver(db: Database, policy: Policy, now: datetime | None = None) -> int:
    """Record matches, corrections and problems, and send what is due. Returns how many failed."""
    watches.record_matches(db)
    if not notifications.take_turn(db):
        return 0
    corrections.queue_notifications(db)
    if notifications.receivers_of(db, None):
        _queue_problems(db, policy)
    now, began, lost = now or datetime.now().astimezone(), time.monotonic(), 0.0
    down: dict[str, str] = {}  # many watches share an address, which is tried once
    failed = 0
    for receiver in notifications.receivers(db):
        started = time.monotonic()
        if started - began > _MOST_SECONDS or lost > _MOST_SECONDS_LOST:
            break
        if not _is_due(receiver, now):
            continue
        reason = None
        if receiver.waiting:
            reason = down.get(receiver.url) or _send(db, receiver, policy.token)
        if reason:
            down[receiver.url] = reason
            failed += 1
            lost += time.monotonic() - started
            notifications.mark_failed(db, receiver.id, reason)
            logger.warning("Not sent to %s: %s. The next run tries again.", receiver.label, reason)
        elif receiver.digest is not None and receiver.waiting <= _MOST_ROWS:
            notifications.mark_caught_up(db, receiver.id, now)
    return failed


def _is_due(receiver: Receiver, now: datetime) -> bool:
    if receiver.digest is None:
        return True
    local = now.astimezone()
    day = local.date() - timedelta(days=local.time() < receiver.digest)
    return receiver.caught_up_at < datetime.combine(day, receiver.digest).astimezone()


def _send(db: Database, receiver: Receiver, sender: str) -> str | None:
    """Returns why it failed, if it did."""
    from aubebot.newsroom.watches.channel import Channel, NotSent  # Apprise is slow to import

    try:
        channel = Channel(receiver.url, sender)
        if receiver.watch:
            matches = notifications.waiting_matches(db, receiver.id, _MOST_ROWS)
            written = messages.of_matches(receiver.watch, matches, channel.room)
        else:
            queued = notifications.waiting_messages(db, receiver.id, _MOST_ROWS)
            written = messages.for_operator(queued, channel.room)
        for message in written:
            channel.send(message)
            notifications.mark_sent(db, receiver.id, message.outbox_ids)
    except NotSent as error:
        return str(error)
    return None


def _queue_problems(db: Database, policy: Policy) -> None:
    """Each is told once, and again only if it ends and comes back."""
    from aubebot.reports import health

    status = health.status(db, policy)
    found = {_PROBLEM + _PASSING_DETAIL.sub("", text)[:500]: text for text in status.problems}
    for trouble in status.troubles:
        if trouble.alarms:
            about = f"Source {trouble.source_id}, {trouble.name or trouble.url}, is {trouble.kind}"
            found[f"{_PROBLEM}{trouble.kind} {trouble.source_id}"] = f"{about}: {trouble.detail}"
    with db.transaction():
        notifications.forget_keys(db, _PROBLEM, kept=list(found))
        for key, text in found.items():
            notifications.queue(db, f"{policy.token} needs a person", messages.one_line(text), key)
