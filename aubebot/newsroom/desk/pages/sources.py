"""Source health: the whole installation, and one source."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from flask import Blueprint, abort, render_template, request

from aubebot.newsroom.desk import charts
from aubebot.newsroom.desk.context import Page, db, desk, policy
from aubebot.newsroom.desk.display import is_web
from aubebot.newsroom.desk.recent import Result
from aubebot.policy import Policy
from aubebot.reports import health, why
from aubebot.store import activity, search
from aubebot.store.database import Database

pages = Blueprint("sources", __name__)
_DAYS = 14


@pages.get("/sources")
def index() -> str:
    like, page = request.args.get("q", "").strip(), Page(50)
    listed = page.take(activity.sources(db(), like or None, page.wanted, page.skip))
    return render_template(
        "sources.html",
        overview=_recent_overview(),
        sources=listed,
        bars=_by_day([source.id for source in listed], _DAYS),
        like=like,
        page=page,
    )


@pages.get("/sources/troubles")
def troubles() -> str:
    page, overview = Page(100), _recent_overview()
    found = overview.value["status"].troubles if overview else []
    listed = page.take(found[page.skip : page.skip + page.wanted])
    return render_template("troubles.html", overview=overview, troubles=listed, page=page)


@pages.get("/sources/<id:source_id>")
def show(source_id: int) -> str:
    source = activity.source(db(), source_id) or abort(404, "There is no such source.")
    return render_template(
        "source.html",
        source=source,
        account=why.of_source(db(), policy(), source_id) if is_web(source.url) else None,
        bars=_by_day([source_id], 30)[source_id],
        found=search.find(db(), search.Filters(source=str(source_id)), 10),
    )


def _recent_overview() -> Result | None:
    return desk().recent.get("overview", partial(_overview, policy()))


def _overview(policy: Policy, db: Database) -> dict[str, Any]:
    days, hours = charts.last_days(_DAYS), charts.last_hours(24)
    items, requests = activity.items_by_period(db, days), activity.requests_by_period(db, hours)
    return {
        "status": health.status(db, policy),
        "days": charts.daily(days, [items.get(place, 0) for place in range(len(days))]),
        "hours": [
            charts.Bar(f"{hour:%H:%M}", *requests.get(place, (0, 0)))
            for place, hour in enumerate(hours)
        ],
    }


def _by_day(source_ids: Sequence[int], count: int) -> dict[int, list[charts.Bar]]:
    days = charts.last_days(count)
    items = activity.items_by_source(db(), source_ids, days)
    return {
        source_id: charts.daily(days, [items.get((source_id, place), 0) for place in range(count)])
        for source_id in source_ids
    }
