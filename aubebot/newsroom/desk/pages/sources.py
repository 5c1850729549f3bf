"""Source health: the whole installation, and one source."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from flask import Blueprint, abort, render_template, request

from aubebot.collector.timetable import due_at
from aubebot.common.addresses import host_of
from aubebot.common.language import N_, _
from aubebot.newsroom.desk import charts, histories, standing
from aubebot.newsroom.desk.context import Page, db, desk, policy
from aubebot.newsroom.desk.recent import Result
from aubebot.policy import Policy
from aubebot.reports import health
from aubebot.store import activity, exclusions, reads, search
from aubebot.store.database import Database

pages = Blueprint("sources", __name__)
STATES = {"": N_("All sources"), "paused": N_("Paused"), "closed": N_("Closed")}
_DAYS = 14
_TROUBLES_ON_TOP = 6


@pages.get("/sources")
def index() -> str:
    like, page, overview = request.args.get("q", "").strip(), Page(50), _recent_overview()
    state = request.args.get("state", "")
    listed = page.take(activity.sources(db(), like, state, page.wanted, page.skip))
    return render_template(
        "sources.html",
        overview=overview,
        troubles=_explained(overview.value["troubles"][:_TROUBLES_ON_TOP]) if overview else [],
        sources=listed,
        standings=standing.of_sources(db(), listed),
        bars=_by_day([source.id for source in listed], _DAYS),
        like=like,
        state=state,
        states=STATES,
        page=page,
    )


@pages.get("/sources/troubles")
def troubles() -> str:
    page, overview = Page(100), _recent_overview()
    listed = page.among(overview.value["troubles"]) if overview else []
    return render_template(
        "troubles.html", overview=overview, troubles=_explained(listed), page=page
    )


@pages.get("/sources/<id:source_id>")
def show(source_id: int, **failed_form: Any) -> str:
    source = the_source(source_id)
    stands = standing.of_sources(db(), [source])[source_id]
    return render_template(
        "source.html",
        source=source,
        standing=stands,
        host=host_of(source.url),
        next_read=_next_read(source_id, stands),
        events=histories.of_source(db(), source),
        bars=_by_day([source_id], 30)[source_id],
        found=search.find(db(), search.Filters(source=f"id:{source_id}"), 10),
        **failed_form,
    )


def the_source(source_id: int) -> Any:
    found = activity.sources_by_id(db(), [source_id])
    return found[0] if found else abort(404, _("There is no such source."))


def _next_read(source_id: int, stands: standing.Standing) -> datetime | None:
    """None when it is due already, or is not read at all."""
    now = datetime.now(UTC)
    times = [
        datetime.fromtimestamp(due_at(source, policy()), UTC)
        for source in reads.active_sources(db(), source_id)
    ]
    due = max([*times, stands.paused_until or now])
    return due if stands.is_read and due > now else None


def _explained(found: Sequence[health.Trouble]) -> list[tuple[health.Trouble, standing.Standing]]:
    sources = activity.sources_by_id(db(), [trouble.source_id for trouble in found])
    standings = standing.of_sources(db(), sources)
    return [(trouble, standings[trouble.source_id]) for trouble in found]


def _recent_overview() -> Result | None:
    return desk().recent.get("overview", partial(_overview, policy()))


def _overview(policy: Policy, db: Database) -> dict[str, Any]:
    days, hours = charts.last_days(_DAYS), charts.last_hours(24)
    items, requests = activity.items_by_period(db, days), activity.requests_by_period(db, hours)
    status, excluded = health.status(db, policy), exclusions.in_force(db)
    return {
        "status": status,
        "troubles": [one for one in status.troubles if not excluded.covering(one.url)],
        "active": sum(not excluded.covering(url) for url in activity.active_addresses(db)),
        "new_items": activity.items_by_period(db, [status.at - timedelta(days=1)]).get(0, 0),
        "days": [charts.Bar(day, items.get(place, 0)) for place, day in enumerate(days)],
        "hours": [
            charts.Bar(hour, *requests.get(place, (0, 0))) for place, hour in enumerate(hours)
        ],
    }


def _by_day(source_ids: Sequence[int], count: int) -> dict[int, list[charts.Bar]]:
    days = charts.last_days(count)
    items = activity.items_by_source(db(), source_ids, days)
    return {
        source_id: [
            charts.Bar(day, items.get((source_id, place), 0)) for place, day in enumerate(days)
        ]
        for source_id in source_ids
    }
