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
# Counting can read most of the archive. Results wait only briefly for it, unless the editor asks.
_MOST_COUNTED = 1000
_COUNT_SECONDS = 0.04
_ASKED_COUNT_SECONDS = 30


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
    shown = {"found": found, "page": page}
    if not page.has_next:
        return shown | {"count": page.skip + len(found)}
    seconds = _ASKED_COUNT_SECONDS if "count" in request.args else _COUNT_SECONDS
    count = search.count(db(), wanted, _MOST_COUNTED + 1, seconds)
    if count is None:
        return shown | {"more_than": page.skip + len(found), "offers_count": True}
    return shown | ({"more_than": _MOST_COUNTED} if count > _MOST_COUNTED else {"count": count})
