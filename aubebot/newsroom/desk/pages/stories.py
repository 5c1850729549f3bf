"""One story, and corrections to the grouping."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.collector.reservations import withheld
from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk.context import (
    Page,
    db,
    editor,
    go_back,
    ids,
    policy,
    telling_why_not,
    typed_id,
)
from aubebot.newsroom.desk.display import here, notice_with_link
from aubebot.newsroom.desk.pages.drafts import box
from aubebot.newsroom.stories import listing
from aubebot.store import drafts, story_marks

pages = Blueprint("stories", __name__)


@pages.get("/stories/<id:story_id>")
def show(story_id: int) -> ResponseReturnValue:
    try:
        story = listing.load(db(), story_id)
    except listing.NoSuchStory:
        if drafts.started(db(), [story_id]):  # a draft outlives its story
            return redirect(f"/stories/{story_id}/draft")
        raise
    if story.id != story_id:
        return redirect(here(story_id=story.id))
    page = Page(40)
    items = page.among(story.items)
    return render_template(
        "story.html",
        story=story,
        title=story.title,
        items=items,
        withheld_items=withheld(db(), policy(), [item.id for item in items]),
        mark=story_marks.of_stories(db(), editor(), [story.id])[story.id],
        page=page,
        **box(story),
    )


@pages.get("/stories/<typed>")
@pages.get("/story")
def by_number(typed: str = "") -> ResponseReturnValue:
    """Where the form on the page for a wrong number leads."""
    try:
        story_id = typed_id(typed or request.args.get("number", ""))
    except AubeBotError as error:
        raise listing.NoSuchStory(str(error)) from None
    return _to_story(story_id)


@pages.post("/stories/merge")
def merge() -> ResponseReturnValue:
    """The first story takes in the others."""
    with telling_why_not():
        if len(chosen := ids("story")) < 2:
            raise AubeBotError(_("Choose at least two stories to merge."))
        merged = listing.merge(db(), chosen[0], chosen[1:])
        flash(_("Merged."), "good")
        return _to_story(merged)
    return go_back()


@pages.post("/stories/<id:story_id>/split")
def split(story_id: int) -> ResponseReturnValue:
    with telling_why_not():
        new = listing.split(db(), story_id, ids("item"))
        _tell(_("Split off as story %(id)s.", id=new), new)
    return _to_story(story_id)


@pages.post("/stories/<id:story_id>/move")
def move(story_id: int) -> ResponseReturnValue:
    ticked, typed = request.form.getlist("item"), request.form.get("story", "")
    with telling_why_not():
        if not (typed and ticked):
            raise AubeBotError(_("Tick the items to move, and give the number of their new story."))
        target = listing.move(db(), ids("item"), typed_id(typed))
        _tell(_("Moved to story %(id)s.", id=target), target)
        return _to_story(story_id)
    return redirect(url_for(".show", story_id=story_id, item=ticked, to=typed[:40]), 303)


def _tell(done: str, story_id: int) -> None:
    flash(notice_with_link(done, url_for(".show", story_id=story_id), _("Open it")), "good")


def _to_story(story_id: int) -> ResponseReturnValue:
    return redirect(url_for(".show", story_id=story_id), 303)
