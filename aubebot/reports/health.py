"""Whether the installation is running, how full it is, and which sources need a person."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, get_args

from aubebot.common import words
from aubebot.policy import Policy
from aubebot.reports.hosts import HostTrouble, host_troubles
from aubebot.store import health, locks, runs
from aubebot.store.database import Database

Kind = Literal["closed", "banned", "failing", "moved", "overflowing", "silent"]
KINDS: tuple[Kind, ...] = get_args(Kind)

ProblemKind = Literal["killed", "failed", "offline", "never", "stuck", "stopped", "clock"]

CRON_SECONDS = 900
_DAY = timedelta(days=1)
_MOVE_IS_NEWS_FOR = timedelta(days=7)
_SILENT_AT_LEAST = timedelta(days=3)  # longer than a weekend
_SILENT_TIMES_USUAL = 4
_CLEAN_ENDINGS = ("finished", "out of time", "shutdown")


@dataclass(frozen=True)
class Trouble:
    source_id: int
    name: str | None
    url: str
    kind: Kind
    detail: str
    since: datetime | None
    alarms: bool = True  # False for a feed that was already silent when it was added, lately


@dataclass(frozen=True)
class LastRun:
    id: int
    spider: str
    started_at: datetime
    finished_at: datetime | None
    ending: str  # as in `runs`, or "under way" or "killed"
    seconds: float | None
    cycle_used_percent: float | None
    requests: int | None
    new_items: int | None


@dataclass(frozen=True)
class Status:
    at: datetime
    ok: bool
    problems: list[str]  # of the installation as a whole
    problem_kinds: list[ProblemKind]  # one for each
    last_run: LastRun | None
    cycle_seconds: float
    load_percent: int | None
    capacity_sources: int | None
    sources: dict[str, int]  # by state
    backlog: int
    backlog_oldest_at: datetime | None
    # These four are for the last day.
    runs: int
    requests: int
    new_items: int
    bytes_saved: int
    troubles: list[Trouble]
    hosts: list[HostTrouble]  # these raise no alarm


def status(db: Database, policy: Policy) -> Status:
    now, recurs = health.now(db), "feeds" in policy.spiders
    cycle = max(
        policy.run_seconds + policy.wait_seconds, min(policy.feed_interval_seconds, CRON_SECONDS)
    )
    rows = health.last_runs(db, "feeds" if recurs else None)
    holder = runs.line_holder(db)
    recent = [_run(row, holder is not None, cycle if recurs else None, now) for row in rows]
    counts: dict[str, int] = next((r.counts for r in rows if "capacity/sources" in r.counts), {})
    problems = list(_failure(recent))
    if recurs:
        problems += _lateness(recent, 2 * cycle + policy.wait_seconds, now)
    if overdue := locks.line_overdue_seconds(db, policy):
        late = f"it should have ended {words.duration(overdue)} ago"
        problems.append(("stuck", f"The line is stuck: {late}. It is held by {holder}."))
    backlog, day = health.backlog(db), health.totals_since(db, now - _DAY)
    needy = troubles(db)
    return Status(
        at=now,
        ok=not (problems or any(trouble.alarms for trouble in needy)),
        problems=[sentence for _, sentence in problems],
        problem_kinds=[kind for kind, _ in problems],
        last_run=recent[0] if recent else None,
        cycle_seconds=cycle,
        load_percent=counts.get("capacity/load_percent"),
        capacity_sources=counts.get("capacity/sources"),
        sources=health.source_states(db),
        backlog=backlog.size,
        backlog_oldest_at=backlog.oldest_at,
        runs=day.runs,
        requests=day.requests,
        new_items=day.items,
        bytes_saved=day.bytes_saved,
        troubles=needy,
        hosts=host_troubles(db, policy, cycle) if recurs else [],
    )


def _run(row: Any, line_is_held: bool, cycle: float | None, now: datetime) -> LastRun:
    under_way = row.ending is None and row.is_latest and line_is_held
    end = now if under_way else row.finished_at
    seconds = max(0.0, (end - row.started_at).total_seconds()) if end else None
    return LastRun(
        id=row.id,
        spider=row.spider,
        started_at=row.started_at,
        finished_at=row.finished_at,
        ending=row.ending or ("under way" if under_way else "killed"),
        seconds=seconds,
        cycle_used_percent=100 * seconds / cycle if cycle and seconds is not None else None,
        requests=row.counts.get("requests", 0) if row.ending else None,
        new_items=row.counts.get("items/new", 0) if row.ending else None,
    )


def _failure(recent: list[LastRun]) -> Iterator[tuple[ProblemKind, str]]:
    """A run under way has not yet shown that the fault of the one before is gone."""
    ended = next((run for run in recent if run.ending != "under way"), None)
    if ended and ended.ending == "killed":
        yield "killed", f"Run {ended.id} was killed, or lost its database, before it could end."
    elif ended and ended.ending == "offline":
        yield "offline", f"Run {ended.id} was offline: our own link or resolver is down."
    elif ended and ended.ending not in _CLEAN_ENDINGS:
        yield "failed", f"Run {ended.id} failed: {ended.ending.rstrip('.')}."


def _lateness(
    recent: list[LastRun], most_seconds: float, now: datetime
) -> Iterator[tuple[ProblemKind, str]]:
    if not recent:
        yield "never", "The feeds have not been crawled yet."
        return
    age = (now - recent[0].started_at).total_seconds()
    if age > most_seconds and recent[0].ending != "under way":
        silence = words.duration(age)
        yield "stopped", f"No run has started for {silence}: cron or scrapyd has stopped."
    elif -age > most_seconds:  # or a stopped cron would pass until the clock had caught up
        ahead = words.duration(-age)
        yield "clock", f"The last run is {ahead} ahead of the clock, and none has followed."


def troubles(db: Database) -> list[Trouble]:
    """The sources that need a person, the gravest kind first. One source can be there twice."""
    now = health.now(db)
    found = [
        Trouble(source.id, source.name, source.url, *trouble)
        for source in health.marked_sources(db, now - _MOVE_IS_NEWS_FOR, now - _DAY)
        for trouble in _troubles_of(source)
    ]
    for source in health.silent_sources(db, _SILENT_AT_LEAST, _SILENT_TIMES_USUAL):
        detail = (
            f"nothing new for {words.duration(now - source.last)}; "
            f"its longest recent wait was {words.duration(source.usual)}"
        )
        who = source.id, source.name, source.url
        found.append(Trouble(*who, "silent", detail, source.last, source.witnessed))
    return sorted(found, key=lambda trouble: (KINDS.index(trouble.kind), trouble.source_id))


def _troubles_of(source: Any) -> Iterator[tuple[Kind, str, datetime | None]]:
    if source.state == "closed":
        yield "closed", source.last_error or "closed", source.closed_at
        return
    if source.last_error and source.outcome == "disallowed":
        yield "banned", source.last_error, None
    elif source.last_error and source.outcome != "excluded":  # which the operator chose
        again = f" ({source.tries} times in a row)" if source.tries > 1 else ""
        yield "failing", source.last_error + again, None
    if source.moved_at:
        yield "moved", f"it was added as {source.added_url}", source.moved_at
    if source.overflowed_at:
        detail = (
            "more new entries came at once than one read takes; "
            "the rest are taken later, if the feed still lists them"
        )
        yield "overflowing", detail, source.overflowed_at
