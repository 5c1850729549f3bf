"""The morning's list of stories, and what an editor marks on it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.common.language import N_, _
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.context import Page, db, desk, editor, go_back, telling_why_not
from aubebot.newsroom.desk.display import notice_with_link
from aubebot.newsroom.stories import beats, listing
from aubebot.store import activity, desk_visits, drafts, publications, story_marks, watches
from aubebot.store.stories import Choice

pages = Blueprint("morning", __name__)
SPANS = {24: N_("24 hours"), 72: N_("3 days"), 168: N_("7 days")}
VIEWS = {
    "": N_("All"),
    "starred": N_("Starred"),
    "taken": N_("Taken"),
    "dismissed": N_("Dismissed"),
}
_KEPT_HOURS = 90 * 24  # a story that is starred or taken outlasts the period
_FEW_ITEMS = 1000
_WATCHED_FOR = timedelta(minutes=1)  # older matches would leave out what has come since
_FILTERS = ("query", "tag", "language", "watch")


@pages.get("/")
@pages.get("/stories")
def index() -> tuple[str, int]:
    hours = request.args.get("hours", 24, type=int)
    hours = hours if hours in SPANS else 24
    view = request.args.get("view", "")
    view = view if view in VIEWS else ""
    beat = beats.Beat(*(request.args.get(name, "").strip() for name in _FILTERS))
    if waiting := activity.ungrouped(db(), _FEW_ITEMS):
        desk().grouper.catch_up(2 if waiting < _FEW_ITEMS else 0)
        waiting = activity.ungrouped(db(), _FEW_ITEMS)
    last_visit = desk_visits.record(db(), editor())
    period = _KEPT_HOURS if view in ("starred", "taken") else hours
    known = watches.listing(db())
    watched = _watched(known, hours)
    page, listed, problem = Page(30), [], None
    try:
        listed = page.take(
            beats.ranked(db(), beat, watched or {}, period, page.wanted, page.skip, _choice(view))
        )
    except AubeBotError as error:
        problem = reasons.of_error(error)
    story_ids = [story.id for story in listed]
    return render_template(
        "stories.html",
        stories=listed,
        marks=story_marks.of_stories(db(), editor(), story_ids),
        outlets=activity.outlets(db(), story_ids),
        drafted=drafts.started(db(), story_ids),
        published=publications.addresses(db(), story_ids),
        last_visit=last_visit,
        page=page,
        hours=hours,
        spans=SPANS,
        view=view,
        views=VIEWS,
        beat=beat,
        tags=activity.tags(db()),
        watches=known,
        waiting=waiting,
        is_watching=watched is None,
        problem=problem,
        grouping_failed=bool(desk().grouper.problem),
        today=datetime.now().astimezone(),
    ), 400 if problem else 200


@pages.post("/stories/<id:story_id>/<any(starred, dismissed, taken):mark>")
def set_mark(story_id: int, mark: story_marks.Mark) -> ResponseReturnValue:
    with telling_why_not():
        if not editor():
            raise AubeBotError(_("Give your name first."))
        story_id = listing.load(db(), story_id).id
        if request.form.get("on") != "1":
            story_marks.lift(db(), story_id, editor(), mark)
            return go_back()
        story_marks.put(db(), story_id, editor(), mark)
        if mark == "dismissed":
            told = _("Dismissed. It will come back if it grows a lot.")
            flash(notice_with_link(told, "/?view=dismissed", _("See those dismissed")), "toast")
    return go_back()


@pages.post("/stories/seen")
def mark_seen() -> ResponseReturnValue:
    desk_visits.mark_seen(db(), editor())
    return go_back()


def _choice(view: str) -> Choice:
    match view:
        case "starred" | "taken" | "dismissed":
            return Choice(among=story_marks.stories_with(db(), editor(), view))
    return Choice(without=story_marks.stories_with(db(), editor(), "dismissed"))


def _watched(known: Sequence[watches.Watch], hours: int) -> beats.Watched | None:
    """None while they are being searched: many take longer than a page should wait."""
    if not known:
        return {}
    key = (hours, *((watch.name, watch.filters) for watch in known))
    result = desk().recent.get(key, lambda db: beats.watched_items(db, known, hours), _WATCHED_FOR)
    return result.value if result else None
