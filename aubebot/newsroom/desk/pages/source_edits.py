"""Add, import, edit, pause and resume sources. None of it sends a request."""

import re
from collections import Counter
from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.addresses import typed
from aubebot.common.errors import AubeBotError
from aubebot.common.language import _, ngettext
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.context import db, desk, go_back
from aubebot.newsroom.desk.pages.sources import show, the_source
from aubebot.reading.lists.opml import Listed
from aubebot.reading.lists.source_list import read_source_list, tidy
from aubebot.store import exclusions, source_edits, sources

pages = Blueprint("source_edits", __name__)


@pages.get("/sources/add")
def forms() -> str:
    return render_template("source_add.html")


@pages.post("/sources/add")
def add() -> ResponseReturnValue:
    try:
        feed = _typed_feed()
    except AubeBotError as error:
        return render_template("source_add.html", problem=str(error)), 400
    (result,) = sources.add_all(db(), [feed], rename=True, from_desk=True)
    if result.change == "added":
        flash(_("The source was added."), "good")
    else:
        flash(_("This source was already on the list."), "warn")
    _warn_of_unread([result])
    return redirect(url_for("sources.show", source_id=sources.one_named(db(), result.url).id), 303)


@pages.post("/sources/import")
def import_list() -> ResponseReturnValue:
    try:
        found = read_source_list(request.files["file"].read())
    except AubeBotError as error:
        return render_template("source_add.html", bad_lines=[str(error)]), 400
    if found.problems and not (found.feeds and "skip_bad" in request.form):
        return render_template("source_add.html", bad_lines=found.problems), 400
    feeds = [tidy(feed.url, feed.name, (*feed.tags, *_tags())) for feed in found.feeds]
    results = sources.add_all(db(), feeds, from_desk=True)
    counts = Counter(result.change for result in results)
    told = _(
        "Added: %(added)s. Already there: %(known)s. Lines left out: %(skipped)s.",
        added=counts["added"],
        known=counts["updated"] + counts["unchanged"],
        skipped=len(found.problems) + len(found.titles),
    )
    flash(told, "good")
    _warn_of_unread(results)
    return redirect(url_for("sources.index"), 303)


@pages.post("/sources/<id:source_id>/edit")
def edit(source_id: int) -> ResponseReturnValue:
    source = the_source(source_id)
    try:
        feed = _typed_feed()
        with db().transaction():
            # The publisher may have moved the feed since the form was shown.
            if request.form["url"] != request.form.get("shown_url"):
                source_edits.readdress(db(), source_id, feed.url, from_desk=True)
            source_edits.rename(db(), source_id, feed.name)
            # An imported tag can hold a comma, at which it would be cut.
            if request.form.get("tags") != ", ".join(source.tags):
                source_edits.retag(db(), source_id, feed.tags, source.tags)
            if "skip" in request.form:
                skip, only = (request.form[name].splitlines() for name in ("skip", "only"))
                source_edits.refilter(db(), source_id, skip, only)
    except AubeBotError as error:
        return show(source_id, problem=str(error)), 400
    flash(_("The source was changed."), "good")
    if feed.url != source.url:
        _warn_of_unread([sources.Addition(feed.url, "updated", source.state)])
    return redirect(url_for("sources.show", source_id=source_id), 303)


@pages.post("/sources/<id:source_id>/pause")
def pause(source_id: int) -> ResponseReturnValue:
    sources.pause(db(), the_source(source_id).id)
    flash(_("The source is not read until it is resumed."), "good")
    return go_back()


@pages.post("/sources/<id:source_id>/resume")
def resume(source_id: int) -> ResponseReturnValue:
    source = the_source(source_id)
    if source.removed_at:
        flash(_("It was taken off the list."), "bad")
    else:
        sources.resume(db(), source_id)
        flash(_("The source was resumed."), "good")
        _warn_of_unread([sources.Addition(source.url, "unchanged", "active")])
    return go_back()


def _typed_feed() -> Listed:
    try:
        return tidy(typed(request.form["url"]), request.form.get("name"), _tags())
    except ValueError as error:
        raise AubeBotError(reasons.of_address(str(error))) from None


def _tags() -> list[str]:
    return re.split("[,;]", request.form.get("tags", ""))


def _warn_of_unread(results: Sequence[sources.Addition]) -> None:
    from aubebot.line.guard import Guard

    guard, excluded = Guard(desk().config.trusted_networks), exclusions.in_force(db())
    unread = sum(
        result.state != "active"
        or bool(excluded.covering(result.url))
        or (result.change != "unchanged" and guard.forbids_by_name(result.url, None))
        for result in results
    )
    if unread:
        warning = ngettext(
            "%(num)s source will not be read: it is paused, closed, excluded or on a private "
            "network.",
            "%(num)s sources will not be read: they are paused, closed, excluded or on a private "
            "network.",
            unread,
        )
        flash(warning, "warn")
