"""One item: its text, why it has or lacks one, and the request for its page."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from aubebot.newsroom.desk.context import db, ids, policy, telling_why_not
from aubebot.newsroom.desk.display import is_web
from aubebot.newsroom.desk.pages.stories import to_story
from aubebot.reports import why
from aubebot.store import activity, requested

pages = Blueprint("items", __name__)


@pages.get("/items/<id:item_id>")
def show(item_id: int) -> str:
    item = activity.item(db(), item_id) or abort(404, "There is no such item.")
    has_history = item.url is None or is_web(item.url)
    account = why.of_item(db(), policy(), item_id) if has_history else None
    return render_template("item.html", item=item, account=account)


@pages.post("/items/<id:item_id>/request")
def request_page(item_id: int) -> ResponseReturnValue:
    with telling_why_not():
        for answer in requested.request(db(), policy(), item_id):
            flash(f"Item {item_id}: {answer.message}."[:500], "good" if answer.granted else "bad")
    if "back" in request.form:
        return to_story(ids("back")[0])
    return redirect(url_for(".show", item_id=item_id), 303)
