"""Watches and their matches. Where they notify is the operator's, and is on no page."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom import filters
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.context import db
from aubebot.newsroom.desk.pages.search import results
from aubebot.store import activity, watches
from aubebot.store.search import Filters

pages = Blueprint("watches", __name__)


@pages.get("/watches")
def index() -> str:
    return _list_page(request.args)


@pages.post("/watches")
def add() -> ResponseReturnValue:
    try:
        watch_id = watches.add(db(), request.form.get("name", ""), _typed_filters())
    except AubeBotError as error:
        return _list_page(request.form, reasons.of_error(error)), 400
    flash(_("The watch was created."), "good")
    return redirect(url_for(".show", watch_id=watch_id), 303)


@pages.get("/watches/<id:watch_id>")
def show(watch_id: int) -> str:
    """Its matches include those from before it was created, of which nobody is notified."""
    watch = the_watch(watch_id)
    try:
        return _watch_page(watch, vars(watch), **results(watch.filters))
    except AubeBotError as error:  # as when its tag has gone
        return _watch_page(watch, vars(watch), problem=reasons.of_error(error))


@pages.post("/watches/<id:watch_id>")
def edit(watch_id: int) -> ResponseReturnValue:
    watch = the_watch(watch_id)
    try:
        watches.edit(db(), watch.id, request.form.get("name", ""), _typed_filters(), watch.digest)
    except AubeBotError as error:
        return _watch_page(watch, request.form, problem=reasons.of_error(error)), 400
    flash(_("The watch was changed."), "good")
    return redirect(url_for(".show", watch_id=watch_id), 303)


@pages.post("/watches/<id:watch_id>/remove")
def remove(watch_id: int) -> ResponseReturnValue:
    watches.remove(db(), the_watch(watch_id).id)
    flash(_("The watch was deleted."), "good")
    return redirect(url_for(".index"), 303)


def the_watch(watch_id: int) -> watches.Watch:
    return watches.get(db(), watch_id) or abort(404, _("There is no such watch."))


def _typed_filters() -> Filters:
    names = ("query", "source", "tag", "language")
    return filters.read(**{name: request.form.get(name, "").strip() for name in names})


def _list_page(typed: Mapping[str, Any], problem: str | None = None) -> str:
    shown = {"watches": watches.listing(db()), "typed": typed, "problem": problem}
    return render_template("watches.html", tags=activity.tags(db()), **shown)


def _watch_page(watch: watches.Watch, typed: Mapping[str, Any], **shown: Any) -> str:
    return render_template(
        "watch.html", watch=watch, typed=typed, tags=activity.tags(db()), **shown
    )
