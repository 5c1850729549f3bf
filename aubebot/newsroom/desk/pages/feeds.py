"""Searches and watches as Atom feeds, each at an address with a secret of its own."""

from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk import atom, reasons
from aubebot.newsroom.desk.context import db, editor, typed_id
from aubebot.newsroom.desk.pages.search import filters_of, typed_search
from aubebot.newsroom.desk.pages.watches import the_watch
from aubebot.store import activity, desk_feeds, search

pages = Blueprint("feeds", __name__)
_ENTRIES = 100


@pages.get("/feeds")
def index(new_address: str | None = None) -> str:
    feeds = [(feed, _title(feed)) for feed in desk_feeds.listing(db())]
    return render_template("feeds.html", feeds=feeds, new_address=new_address)


@pages.post("/feeds")
def add() -> str:
    """The address is shown this once, since only its hash is kept."""
    if "watch" in request.form:
        watch = the_watch(typed_id(request.form["watch"]))
        secret = desk_feeds.add(db(), editor(), watch.id, None)
    else:
        typed = typed_search(request.form)
        search.check(db(), filters_of(typed))
        secret = desk_feeds.add(db(), editor(), None, typed)
    # Behind a proxy, only Origin is sure to be the address that the editor sees.
    origin = request.origin or request.host_url.rstrip("/")
    return index(origin + url_for(".read", secret=secret))


@pages.post("/feeds/<id:feed_id>/revoke")
def revoke(feed_id: int) -> ResponseReturnValue:
    desk_feeds.revoke(db(), feed_id)
    flash(_("The feed’s address no longer works."), "good")
    return redirect(url_for(".index"), 303)


@pages.get("/feeds/<secret>.atom")
def read(secret: str) -> ResponseReturnValue:
    """The one page that needs no signing in: a feed reader has only this address."""
    if not (feed := desk_feeds.with_secret(db(), secret)):
        return Response(_("There is no such feed."), 404, mimetype="text/plain")
    try:
        wanted = the_watch(feed.watch_id).filters if feed.watch_id else filters_of(feed.search)
        items = activity.headlines(db(), search.ids(db(), wanted, _ENTRIES))
    except AubeBotError as error:  # as when its tag has gone
        return Response(reasons.of_error(error), 409, mimetype="text/plain")
    document = atom.document(f"AubeBot · {_title(feed)}", feed.created_at, items)
    response = Response(document, mimetype="application/atom+xml")
    response.add_etag()
    return response.make_conditional(request)


def _title(feed: Any) -> str:
    if feed.watch_id:
        return str(the_watch(feed.watch_id).name)
    return " · ".join(typed_search(feed.search).values()) or _("All items")
