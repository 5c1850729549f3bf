"""The audit, as `aubebot audit` makes it, and the requests that it is about."""

import re
from datetime import datetime, timedelta
from typing import Any

from flask import Blueprint, render_template, request

from aubebot.common.errors import AubeBotError
from aubebot.common.language import N_, _, number
from aubebot.common.moments import read_moment
from aubebot.newsroom.desk import histories, reasons
from aubebot.newsroom.desk.context import Page, db, desk, policy
from aubebot.newsroom.desk.languages import language
from aubebot.reports.audit import Finding
from aubebot.reports.audit.findings import findings
from aubebot.reports.audit.promises import PROMISES
from aubebot.reports.audit.span import DEFAULT_SPAN, Site, open_span, site_of
from aubebot.reports.promised import promised
from aubebot.store import site_requests
from aubebot.store.database import Database

pages = Blueprint("audit", __name__)
SPANS = {"": N_("24 hours"), "7d": N_("7 days"), "30d": N_("30 days")}
_PROMISES = {promise.name: promise for promise in PROMISES}


@pages.get("/audit")
def index() -> tuple[str, int]:
    typed = {name: request.args.get(name, "").strip() for name in ("host", "since", "until")}
    if not typed["since"] and (days := request.args.get("days", type=int)):  # an old bookmark
        typed["since"] = f"{days}d"
    shown: dict[str, Any]
    try:
        shown, status = _report(**typed), 200
    except AubeBotError as error:
        shown, status = {"problem": reasons.of_error(error)}, 400
    return render_template("audit.html", typed=typed, spans=SPANS, **shown), status


def _report(host: str, since: str, until: str) -> dict[str, Any]:
    site, period = _site(host) if host else None, _period(since, until)

    def audit(db: Database) -> dict[str, Any]:
        with open_span(db, period[0], host or None, period[1]) as span:
            return {
                "findings": findings(span),
                "policies": span.policies(),
                "complete_since": span.values["complete_since"],
            }

    result = desk().recent.get(("audit", site and site.name, since, until), audit)
    policies = (result and result.value["policies"]) or [policy()]
    page = Page(50)
    rows = site_requests.listing(db(), site.hosts if site else None, period, page.wanted, page.skip)
    return {
        "site": site,
        "since": period[0],
        "until": period[1] or datetime.now().astimezone(),
        "result": result,
        "promises": _PROMISES,
        "promised": promised(policies, language()),
        "robot": policies[-1],
        "figure": _figure,
        "requests": page.take(rows),
        "answer_to": histories.answer_to,
        "page": page,
    }


def _site(host: str) -> Site:
    try:
        return site_of(db(), host)
    except ValueError:
        why = _("“%(text)s” is not a site’s name, such as example.org.", text=host[:100])
        raise AubeBotError(why) from None


def _period(since: str, until: str) -> tuple[datetime, datetime | None]:
    """With no start, it is the day before its end."""
    end = read_moment(until, end_of_day=True) if until else None
    latest = end or datetime.now().astimezone()
    start = read_moment(since, end_of_day=False) if since else latest - DEFAULT_SPAN
    if start > latest:
        raise AubeBotError(_("The period ends before it starts."))
    # "From 03:12 to 03:12" means that minute.
    return start, start + timedelta(minutes=1) if start == end else end


def _figure(finding: Finding) -> str:
    """The finding's `worst`, in the editor's language."""
    wording = _PROMISES[finding.promise].worst
    if not wording or finding.worst_value is None:
        return ""
    return re.sub(r"\{.*\}", number(finding.worst_value), _(wording))
