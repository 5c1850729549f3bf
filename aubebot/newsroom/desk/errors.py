"""What an editor is shown when a page fails. The causes that are the operator's go to the log."""

import logging

import psycopg
from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.newsroom.desk import reasons
from aubebot.newsroom.desk.context import PastTheLastPage, Unavailable
from aubebot.newsroom.desk.display import here
from aubebot.newsroom.stories.listing import NoSuchStory
from aubebot.store.database import explain

logger = logging.getLogger(__name__)


def answer(error: Exception) -> ResponseReturnValue:
    if isinstance(error, PastTheLastPage):
        return redirect(here(page=None))
    status, message = _explained(error)
    # Whatever went wrong, an editor gets back what they typed.
    typed = request.form.get("text") if status != 413 else None
    is_story = isinstance(error, NoSuchStory)
    return render_template("error.html", message=message, typed=typed, is_story=is_story), status


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.code or 500, _of_http(error)
    if isinstance(error, AubeBotError):
        return 404 if isinstance(error, NoSuchStory) else 400, reasons.of_error(error)
    if isinstance(error, psycopg.errors.QueryCanceled):
        return 503, _("That took too long. Try fewer words or a shorter period.")
    if isinstance(error, psycopg.DataError):
        return 400, _("Something that was typed cannot be used.")
    if isinstance(error, psycopg.Error | Unavailable):
        cause = explain(error) if isinstance(error, psycopg.Error) else error
        logger.error("%s failed: %s", request.endpoint, cause)
        return 503, _("The desk cannot reach its data. Try again, then tell the operator.")
    logger.error("%s failed", request.endpoint, exc_info=error)
    return 500, _("Something went wrong. The desk’s log has the details for the operator.")


def _of_http(error: HTTPException) -> str:
    if error.description and error.description != type(error).description:
        return error.description  # ours, and not the library's English
    if error.code == 413:
        return _("That is too large: the desk takes 4 MB at most.")
    if error.code in (404, 405):
        return _("There is no such page.")
    return _("The form was incomplete. Nothing was changed.")
