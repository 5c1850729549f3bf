"""The morning's stories, one story, and corrections to the grouping."""

from datetime import datetime
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.newsroom.desk.context import Page, db, desk, ids, telling_why_not
from aubebot.newsroom.desk.display import here
from aubebot.newsroom.desk.pages.drafts import box
from aubebot.newsroom.stories import listing
from aubebot.store import activity
from aubebot.store import drafts as saved_drafts

pages = Blueprint("stories", __name__)
SPANS = {24: "24 hours", 72: "3 days", 168: "7 days"}
_FEW_ITEMS = 1000


@pages.get("/")
@pages.get("/stories")
def index() -> str:
    hours = request.args.get("hours", 24, type=int)
    hours = hours if hours in SPANS else 24
    if waiting := activity.ungrouped(db(), _FEW_ITEMS):
        desk().grouper.catch_up(2 if waiting < _FEW_ITEMS else 0)
        waiting = activity.ungrouped(db(), _FEW_ITEMS)
    page = Page(30)
    listed = page.take(listing.ranked(db(), hours, page.wanted, page.skip))
    return render_template(
        "stories.html",
        stories=listed,
        drafted=saved_drafts.started(db(), [story.id for story in listed]),
        page=page,
        hours=hours,
        spans=SPANS,
        waiting=waiting,
        problem=desk().grouper.problem,
        today=datetime.now(),
    )


@pages.get("/stories/<id:story_id>")
def show(story_id: int) -> ResponseReturnValue:
    try:
        story = listing.load(db(), story_id)
    except listing.NoSuchStory:
        if saved_drafts.started(db(), [story_id]):  # a draft outlives its story
            return redirect(f"/stories/{story_id}/draft")
        raise
    if story.id != story_id:
        return redirect(here(story_id=story.id))
    page = Page(40)
    return render_template(
        "story.html",
        story=story,
        title=story.title,
        items=page.take(story.items[page.skip : page.skip + page.wanted]),
        page=page,
        **box(story),
    )


@pages.post("/stories/merge")
def merge() -> ResponseReturnValue:
    """The first story takes in the others."""
    chosen = ids("story")
    if len(chosen) < 2:
        flash("Choose at least two stories to merge.", "bad")
        return to_story(chosen[0]) if chosen else redirect(url_for(".index"), 303)
    with telling_why_not():
        listing.merge(db(), chosen[0], chosen[1:])
        flash("Merged.", "good")
    return to_story(chosen[0])


@pages.post("/stories/<id:story_id>/split")
def split(story_id: int) -> ResponseReturnValue:
    with telling_why_not():
        new = listing.split(db(), story_id, ids("item"))
        flash(f"Split off as story {new}.", f"story-{new}")
    return to_story(story_id)


@pages.post("/stories/<id:story_id>/move")
def move(story_id: int) -> ResponseReturnValue:
    with telling_why_not():
        if not (request.form.get("story") and ids("item")):
            raise AubeBotError("Tick the items to move, and give the number of their new story.")
        target = listing.move(db(), ids("item"), ids("story")[0])
        flash(f"Moved to story {target}.", f"story-{target}")
    return to_story(story_id)


def to_story(story_id: int, anchor: str | None = None, **query: Any) -> ResponseReturnValue:
    return redirect(url_for("stories.show", story_id=story_id, _anchor=anchor, **query), 303)
