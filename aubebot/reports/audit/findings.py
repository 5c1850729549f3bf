"""Put each promise's query to a span of the ledger."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from aubebot.reading.rules.headers import retry_after
from aubebot.reports.audit.promises import PROMISES, Promise
from aubebot.reports.audit.robots_file import read_robots
from aubebot.reports.audit.span import Span, open_span
from aubebot.store.database import Database

MOST_BREACHES_LISTED = 1000

Verdict = Literal["kept", "partly shown", "nothing to check", "breached"]


@dataclass(frozen=True)
class Breach:
    request_id: int
    started_at: datetime
    url: str
    reason: str  # it never names another address, for a report may go to this one's owner


@dataclass(frozen=True)
class Finding:
    promise: str
    verdict: Verdict
    checked: int
    worst: str | None
    worst_value: float | None
    breach_count: int
    breaches: list[Breach]
    cannot_show: str | None


def audit(
    db: Database,
    since: datetime | None = None,
    host: str | None = None,
    until: datetime | None = None,
) -> list[Finding]:
    """One finding a promise, by default for the last day and every host."""
    with open_span(db, since, host, until) as span:
        return findings(span)


def findings(span: Span) -> list[Finding]:
    """Half of the queries run on a second connection while the robots.txt texts are being read."""
    span.values["most"] = MOST_BREACHES_LISTED
    with span.twin() as twin, ThreadPoolExecutor(1) as beside:
        later = {p: beside.submit(_finding, twin, p) for p in PROMISES if not p.needs_reading}
        span.values |= _robots_facts(span) | _pauses(span) | _reserved(span)
        found = {p: _finding(span, p) for p in PROMISES if p.needs_reading}
        return [found.get(promise) or later[promise].result() for promise in PROMISES]


def _finding(span: Span, promise: Promise) -> Finding:
    rows = span.rows(promise.name, "_summary")
    totals = rows[0]
    verdict: Verdict = "kept" if promise.provable else "partly shown"
    if totals.breach_count:
        verdict = "breached"
    elif not totals.checked:
        verdict = "nothing to check"
    value = totals.least if promise.least_is_worst else totals.most
    return Finding(
        promise.name,
        verdict,
        totals.checked,
        promise.worst.format(value) if promise.worst and value is not None else None,
        value,
        totals.breach_count,
        [Breach(row.id, row.started_at, row.url, row.reason) for row in rows if row.id],
        promise.cannot_show,
    )


def _robots_facts(span: Span) -> dict[str, list[Any]]:
    """What the texts that allowed the requests really say: their delays, and what they forbid."""
    delays, bans = [], []
    for text in span.rows("_robots_texts"):
        rules = read_robots(text.body, text.token)
        if rules.crawl_delay:
            delays.append((text.id, float(rules.crawl_delay)))
        bans += [(text.id, url, line) for url in text.urls if (line := rules.forbids(url))]
    return _columns(delays, "delay_texts", "delay_seconds") | _columns(
        bans, "ban_texts", "ban_urls", "ban_lines"
    )


def _reserved(span: Span) -> dict[str, list[Any]]:
    """The requests for a page, or for a feed whose text was kept, that a site's file reserves."""
    found = []
    for file in span.rows("_reserving_files"):
        from aubebot.reading.rules.robots import Rules  # slow to import, and seldom needed
        from aubebot.reading.rules.tdmrep import SiteRules

        rules = SiteRules(file.body) if file.is_tdmrep else Rules(file.body, file.token)
        name = "tdmrep.json" if file.is_tdmrep else "robots.txt"
        for id, item_id, url in zip(file.ids, file.item_ids, file.urls, strict=True):
            if rules.reserves(url):
                what = f"item {item_id}, yet it holds its text" if item_id else "the page"
                found.append((id, f"{name} reserves {what}"))
    return _columns(found, "reserved_ids", "reserved_reasons")


def _pauses(span: Span) -> dict[str, list[Any]]:
    pauses = [
        (row.id, retry_after(row.retry_after, "", row.finished_at.timestamp()))
        for row in span.rows("_pauses")
    ]
    pauses = [(id, None if seconds is None else float(seconds)) for id, seconds in pauses]
    return _columns(pauses, "pause_ids", "pause_seconds")


def _columns(rows: list[Any], *names: str) -> dict[str, list[Any]]:
    """Rows as one array a column, which a query puts together again with unnest."""
    return {name: [row[number] for row in rows] for number, name in enumerate(names)}
