"""Record an article as published, and list the corrections that it may need since."""

from itertools import groupby

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk import draft_form
from aubebot.newsroom.desk.context import db, editor, telling_why_not
from aubebot.newsroom.desk.pages.draft_view import View
from aubebot.newsroom.drafts import corrections, material, publishing
from aubebot.newsroom.drafts.findings import passes, to_confirm
from aubebot.store import corrections as store

pages = Blueprint("corrections", __name__)


@pages.app_template_global()
def articles_to_correct() -> int:
    return store.articles_to_correct(db())


@pages.post("/stories/<id:story_id>/publish")
def publish(story_id: int) -> ResponseReturnValue:
    view = View.at(material.load(db(), story_id), draft_form.based_on())
    url = request.form.get("url", "")
    with telling_why_not():
        if view.revision and view.revision.replaced:
            raise AubeBotError(_("The draft has changed meanwhile. Nothing was recorded."))
        unconfirmed = set(to_confirm(view.findings)) - set(request.form.getlist("confirmed"))
        if unconfirmed and passes(view.findings):
            raise AubeBotError(_("Confirm each quotation first. Nothing was recorded."))
        publishing.record(db(), view.material, view.draft.markdown(), view.findings, url, editor())
        flash(_("Recorded as published. Changes to its sources will be under Corrections."), "good")
        return view.go()
    return view.go(checked=1, url=url[:500])


@pages.get("/corrections")
def index() -> str:
    corrections.find(db())
    with_handled = "all" in request.args
    rows = store.listing(db(), with_handled)
    articles = [list(same) for url, same in groupby(rows, key=lambda row: row.url)]
    return render_template("corrections.html", articles=articles, with_handled=with_handled)


@pages.post("/corrections/<id:correction_id>/handled")
def handled(correction_id: int) -> ResponseReturnValue:
    if corrections.handle(db(), correction_id, editor()):
        flash(_("Marked as handled."), "good")
    else:
        flash(_("That was already handled, or its source has changed again."), "warn")
    return redirect(url_for(".index"), 303)
