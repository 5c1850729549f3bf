"""aubebot audit"""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click

from aubebot.cli._shared import as_cell, current_policy, json_option, open_database, print_json
from aubebot.common.errors import AubeBotError
from aubebot.common.moments import read_moment

if TYPE_CHECKING:
    from aubebot.reports.audit import Finding
    from aubebot.reports.audit.span import Span
    from aubebot.reports.audit.visits import SiteRecord

_BREACHES_SHOWN = 20


def _moment(context: click.Context, option: click.Parameter, text: str | None) -> datetime | None:
    try:
        return None if text is None else read_moment(text, end_of_day=option.name == "until")
    except AubeBotError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.option(
    "--since",
    callback=_moment,
    metavar="WHEN",
    help="From 2026-03-01, 2026-03-01T03:00, yesterday, 90m, 7d... The default is a day.",
)
@click.option("--until", callback=_moment, metavar="WHEN", help="A day is included whole.")
@click.option("--host", help="Write a report on this site and its subdomains, for its owner.")
@json_option
def command(
    since: datetime | None, until: datetime | None, host: str | None, as_json: bool
) -> None:
    """Check the ledger against the policy, one line a promise. Exits 1 on a breach."""
    from aubebot.reports.audit.findings import findings
    from aubebot.reports.audit.span import open_span, site_of
    from aubebot.reports.audit.visits import site_record

    if since and since > (until or datetime.now(UTC)):
        raise click.UsageError(f"--since is later than {'--until' if until else 'now'}.")
    db = open_database()
    try:
        if host is not None:
            site_of(db, host)
    except ValueError as error:
        raise click.BadParameter(f"{error}.", param_hint="--host") from None
    with open_span(db, since, host, until) as span:
        found = findings(span)
        site = site_record(span) if host else None
        sentences = _promised(span) if site else {}
    if as_json:
        rows = [asdict(finding) for finding in found]
        if site:
            rows = [row | {"promised": sentences[row["promise"]]} for row in rows]
            rows[-1]["requests"] = [visit._asdict() for visit in site.visits]
        print_json(rows)
    else:
        lines = [
            *_heading(span.values, site),
            "",
            *_findings(found, sentences),
            *(_site(site) if site else ()),
        ]
        click.echo("\n".join(map(as_cell, lines)))
    if site and site.others and not site.visits:
        hint = (
            f"The names under it are taken for other people's sites. Try: {', '.join(site.others)}"
        )
        click.echo(as_cell(hint), err=True)
    if any(finding.breach_count for finding in found):
        raise SystemExit(1)


def _promised(span: "Span") -> dict[str, str]:
    from aubebot.reports.promised import promised

    return promised(span.policies() or [current_policy()])


def _time(moment: datetime, precision: str = "milliseconds") -> str:
    """In the policy's zone. Only UTC goes without its offset."""
    return moment.astimezone().isoformat(" ", precision).removesuffix("+00:00")


def _heading(span: dict[str, Any], site: "SiteRecord | None") -> Iterator[str]:
    whose = f"the requests to {site.name} and its subdomains" if site else "all requests"
    since, until = (_time(span[end] or datetime.now(UTC), "seconds") for end in ("since", "until"))
    yield f"Audit of {whose} from {since} to {until}. Times with no offset are UTC."
    if span["complete_since"] and span["complete_since"] > span["since"]:
        whole_from = _time(span["complete_since"], "seconds")
        yield f"The ledger was pruned: it is whole from {whole_from} only."
    for robot in site.robots if site else ():
        yield f"Robot: {robot.user_agent}, run by {robot.operator}. Contact: {robot.contact}"


def _findings(found: list["Finding"], sentences: dict[str, str]) -> Iterator[str]:
    yield f"{'promise':15}{'verdict':18}{'checked':>7}  worst"
    for finding in found:
        verdict = f"BREACHED ({finding.breach_count})" if finding.breaches else finding.verdict
        yield f"{finding.promise:15}{verdict:18}{finding.checked:7}  {finding.worst or ''}".rstrip()
        if sentence := sentences.get(finding.promise):
            yield from textwrap.wrap(
                f"Promised: {sentence}",
                100,
                initial_indent="    ",
                subsequent_indent="    ",
                break_on_hyphens=False,
            )
        for breach in finding.breaches[:_BREACHES_SHOWN]:
            request = f"request {breach.request_id} at {_time(breach.started_at)}"
            yield f"    {request}, {breach.url}: {breach.reason}"
        if finding.breach_count > _BREACHES_SHOWN:
            yield f"    and {finding.breach_count - _BREACHES_SHOWN} more"
    yield from ("", "A ledger cannot show:")
    yield from (f"  for {one.promise}, {one.cannot_show}" for one in found if one.cannot_show)


def _site(site: "SiteRecord") -> Iterator[str]:
    yield from ("", f"Requests: {len(site.visits) or 'none'}")
    if site.visits:
        started = "started".ljust(len(_time(site.visits[0].started_at)))
        yield f"{'id':>9}  {started}  took s  {'gap s':>9}  status  {'bytes':>8}  address"
    for visit in site.visits:
        took, gap = ("" if s is None else f"{s:.3f}" for s in (visit.seconds, visit.gap_seconds))
        note = "; ".join(filter(None, (visit.kind, visit.error)))
        yield (
            f"{visit.id:9}  {_time(visit.started_at)}  {took:>6}  {gap:>9}"
            f"  {visit.status or '-':>6}  {visit.bytes or 0:8}  {visit.url} ({note})"
        )
    for text in site.robots_texts:
        yield from ("", f"{text.url}, as obeyed from {_time(text.first)} to {_time(text.last)}:")
        yield from (f"  {line}" for line in text.lines or ["(no rule binds this robot)"])
