"""Search, with the filters of `aubebot search`."""

from flask import Blueprint, render_template, request

from aubebot.common.errors import AubeBotError
from aubebot.newsroom import filters
from aubebot.newsroom.desk.context import Page, db
from aubebot.store import activity, search

pages = Blueprint("search", __name__)
_FILTERS = ("since", "until", "source", "tag", "language")


@pages.get("/search")
def index() -> tuple[str, int]:
    query = request.args.get("q", "")
    typed = {name: request.args.get(name, "").strip() for name in _FILTERS}
    page, found, problem = Page(25), [], None
    try:
        found = page.take(search.find(db(), filters.read(query, **typed), page.wanted, page.skip))
    except AubeBotError as error:
        problem = str(error)
    shown = {"query": query, "typed": typed, "found": found, "page": page, "problem": problem}
    status = 400 if problem else 200
    return render_template("search.html", tags=activity.tags(db()), **shown), status
