"""One item: its text, why it has or lacks one, and the request for its page."""

from typing import Any

from flask import Blueprint, abort, flash, render_template
from flask.typing import ResponseReturnValue

from aubebot.collector.reservations import withheld
from aubebot.common.language import _
from aubebot.newsroom.desk import histories, reasons
from aubebot.newsroom.desk.context import db, go_back, policy
from aubebot.store import activity, requested, revisions

pages = Blueprint("items", __name__)


@pages.get("/items/<id:item_id>")
def show(item_id: int) -> str:
    item = _the_item(item_id)
    return render_template(
        "item.html",
        item=item,
        withheld=withheld(db(), policy(), [item_id]).get(item_id),
        revisions=revisions.of_item(db(), item_id),
        events=histories.of_item(db(), item),
    )


@pages.post("/items/<id:item_id>/request")
def request_page(item_id: int) -> ResponseReturnValue:
    (answer,) = requested.request(db(), policy(), _the_item(item_id).id)
    if not answer.granted:
        why = reasons.of_read(answer.message)
        flash(_("The page cannot be requested. %(why)s", why=why), "bad")
    elif _the_item(item_id).text_status == "pending":
        flash(_("The page is first in line for the robot’s next run."), "good")
    else:
        flash(_("Its text is already here."), "good")
    return go_back()


def _the_item(item_id: int) -> Any:
    return activity.item(db(), item_id) or abort(404, _("There is no such item."))
