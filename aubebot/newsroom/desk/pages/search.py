"""Search, with the filters of `aubebot search`."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, render_template, request

from aubebot.common.errors import AubeBotError
from aubebot.newsroom import filters
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.context import Page, db
from aubebot.store import activity, search

pages = Blueprint("search", __name__)
_FIELDS = ("q", "since", "until", "source", "tag", "language")


@pages.get("/search")
def index() -> tuple[str, int]:
    typed = typed_search(request.args)
    shown: dict[str, Any]
    try:
        shown, status = results(filters_of(typed)), 200
    except AubeBotError as error:
        shown, status = {"problem": reasons.of_error(error)}, 400
    return render_template("search.html", typed=typed, tags=activity.tags(db()), **shown), status


def typed_search(values: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name in _FIELDS if (text := values.get(name, "").strip())}


def filters_of(typed: Mapping[str, str]) -> search.Filters:
    return filters.read(*(typed.get(name, "") for name in _FIELDS))


def results(wanted: search.Filters) -> dict[str, Any]:
    """What results.html shows."""
    page = Page(25)
    found = page.take(search.find(db(), wanted, page.wanted, page.skip))
    count = search.count(db(), wanted) if page.has_next else page.skip + len(found)
    is_capped = page.has_next and count > search.MOST_COUNTED
    return {
        "found": found,
        "page": page,
        "count": search.MOST_COUNTED if is_capped else count,
        "is_capped": is_capped,
    }
