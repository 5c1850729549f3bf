"""aubebot status"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from aubebot.cli._shared import as_cell, current_policy, json_option, open_database, print_json
from aubebot.common import words
from aubebot.common.words import counted

if TYPE_CHECKING:
    from aubebot.reports.health import LastRun, Status

_SHOWN_OF_A_KIND = 20
_SHOWN_HOSTS = 50


@click.command()
@click.option("--check", is_flag=True, help="Exit 1 if anything needs a person, for monitoring.")
@click.option("--prometheus", is_flag=True, help="Print Prometheus's text format.")
@json_option
def command(check: bool, prometheus: bool, as_json: bool) -> None:
    """Show the last run, the backlog, the load, and the sources that need a person."""
    from aubebot.reports import health

    if prometheus and as_json:
        raise click.UsageError("Choose one of --prometheus and --json.")
    status = health.status(open_database(), current_policy())
    if as_json:
        print_json(asdict(status))
    else:
        lines = _metrics(status) if prometheus else _report(status)
        click.echo("\n".join(map(as_cell, lines)))
    if check and not status.ok:
        raise SystemExit(1)


def _report(status: "Status") -> Iterator[str]:
    yield from (f"PROBLEM   {problem}" for problem in status.problems)
    yield f"Last run  {_last_run(status.last_run, status) if status.last_run else 'none'}"
    yield "Sources   " + ", ".join(f"{count} {state}" for state, count in status.sources.items())
    if status.load_percent is not None:
        fit = f": about {status.capacity_sources} such sources fit" * bool(status.capacity_sources)
        over = ", so quiet feeds are read less often" * (status.load_percent > 100)
        yield f"Capacity  {status.load_percent}% of the line is needed{fit}{over}"
    oldest = status.backlog_oldest_at
    age = f", the oldest for {words.duration(status.at - oldest)}" if oldest else ""
    yield f"Backlog   {counted(status.backlog, 'page')} waiting{age}"
    yield (
        f"Last day  {counted(status.runs, 'run')}, {counted(status.requests, 'request')}, "
        f"{counted(status.new_items, 'new item')}, {words.size(status.bytes_saved)} saved by 304s"
    )
    for host in status.hosts[:_SHOWN_HOSTS]:
        yield f"{host.kind.capitalize():10}{host.host}: {host.detail}"
    if len(status.hosts) > _SHOWN_HOSTS:
        yield f"{'':10}and {len(status.hosts) - _SHOWN_HOSTS} more hosts, which --json lists"
    if not status.troubles:
        yield "No source needs a person."
    for kind, count in Counter(trouble.kind for trouble in status.troubles).items():
        yield from ("", f"{kind.capitalize()} ({count})")
        for trouble in [one for one in status.troubles if one.kind == kind][:_SHOWN_OF_A_KIND]:
            when = f" ({as_cell(trouble.since)})" if trouble.since else ""
            yield f"  {trouble.source_id}  {trouble.url}  {trouble.detail}{when}"
        if count > _SHOWN_OF_A_KIND:
            yield f"  and {count - _SHOWN_OF_A_KIND} more, which --json lists"


def _last_run(run: "LastRun", status: "Status") -> str:
    age = words.duration(status.at - run.started_at)
    parts = [f"{run.spider} at {words.moment(run.started_at)} ({age} ago), {run.ending}"]
    if run.seconds is not None:
        parts.append(words.duration(run.seconds))
    if run.cycle_used_percent is not None:
        parts.append(f"{run.cycle_used_percent:.0f}% of {words.duration(status.cycle_seconds)}")
    if run.requests is not None:
        parts.append(counted(run.requests, "request"))
    return ", ".join(parts)


def _metrics(status: "Status") -> Iterator[str]:
    """All are gauges. One whose value is unknown is left out."""
    from aubebot.reports.health import KINDS

    def ratio(percent: float | None) -> float | None:
        return None if percent is None else percent / 100

    run, oldest = status.last_run, status.backlog_oldest_at
    troubles = Counter(trouble.kind for trouble in status.troubles)
    gauges: list[tuple[str, str, float | dict[str, int] | None]] = [
        ("ok", "1 when status --check would pass.", int(status.ok)),
        ("problems", "Faults of the installation, such as a stopped cron.", len(status.problems)),
        (
            "last_run_timestamp_seconds",
            "When the last run started.",
            run.started_at.timestamp() if run else None,
        ),
        ("last_run_duration_seconds", "How long the last run took.", run.seconds if run else None),
        (
            "last_run_cycle_ratio",
            "The share of its cycle that the last run used.",
            ratio(run.cycle_used_percent) if run else None,
        ),
        ("load_ratio", "The share of the line that the sources need.", ratio(status.load_percent)),
        ("capacity_sources", "How many such sources fit on the line.", status.capacity_sources),
        ("sources", "Sources by state.", {f'state="{s}"': n for s, n in status.sources.items()}),
        (
            "sources_in_trouble",
            "Sources that need a person.",
            {f'kind="{kind}"': troubles[kind] for kind in KINDS},
        ),
        (
            "hosts_in_trouble",
            "Hosts that are slow, or have more feeds than their gap lets through.",
            {f'kind="{k}"': sum(h.kind == k for h in status.hosts) for k in ("crowded", "slow")},
        ),
        ("backlog_pages", "Pages waiting for their turn.", status.backlog),
        (
            "backlog_age_seconds",
            "How long the oldest waiting page has waited.",
            max(0, (status.at - oldest).total_seconds()) if oldest else 0,
        ),
        ("last_day_runs", "Runs in the last 24 hours.", status.runs),
        ("last_day_requests", "Requests in the last 24 hours.", status.requests),
        ("last_day_items", "New items in the last 24 hours.", status.new_items),
        ("last_day_saved_bytes", "Bytes saved by 304s in the last 24 hours.", status.bytes_saved),
    ]
    for name, meaning, value in gauges:
        if value is None:
            continue
        yield from (f"# HELP aubebot_{name} {meaning}", f"# TYPE aubebot_{name} gauge")
        if isinstance(value, dict):
            yield from (f"aubebot_{name}{{{label}}} {count}" for label, count in value.items())
        else:
            yield f"aubebot_{name} {round(value, 6)}"
