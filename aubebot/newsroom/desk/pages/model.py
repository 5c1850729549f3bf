"""The draft box's buttons for the model."""

import logging

from flask import flash

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _, ngettext
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.context import db, desk, editor, policy
from aubebot.newsroom.desk.pages.draft_view import View, jobs
from aubebot.newsroom.drafts import style
from aubebot.newsroom.drafts.jobs import Job
from aubebot.newsroom.drafts.llm import Endpoint
from aubebot.newsroom.drafts.outline import Draft
from aubebot.store import drafts, requested


def start(view: View) -> None:
    try:
        endpoint, house_style = Endpoint.configured(), style.configured()
    except AubeBotError as error:
        logging.getLogger(__name__).error("%s", error)
        endpoint, house_style = None, style.DEFAULT
    job = Job(Draft(view.material, view.content, house_style), editor(), view.revision_id)
    jobs().start(job, drafts.merged_ids(db(), view.story_id), desk().config, policy(), endpoint)


def cancel(view: View) -> None:
    """Stop the job, or put its result away."""
    if view.job and view.job.state == "running":
        view.job.cancellation.cancel()
    elif view.job:
        jobs().forget(view.job)


def request_pages(view: View) -> None:
    granted = 0
    for item in view.basis.missing_pages:
        for decision in requested.request(db(), policy(), item.id):
            granted += decision.granted
            if not decision.granted:
                why = reasons.of_read(decision.message)
                refusal = _("The page cannot be requested. %(why)s", why=why)
                flash(f"{item.publisher} · {refusal}", "bad")
    if granted:
        message = ngettext(
            "%(num)s page is first in line for the robot's next run.",
            "%(num)s pages are first in line for the robot's next run.",
            granted,
        )
        flash(message, "good")
    elif not view.basis.missing_pages:
        flash(_("No page is missing."), "good")
