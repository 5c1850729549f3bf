"""What an editor says of themselves: a name and a language."""

from datetime import timedelta

from flask import Blueprint, flash, make_response, render_template, request, session
from flask.typing import ResponseReturnValue

from aubebot.common.language import _
from aubebot.newsroom.desk import languages
from aubebot.newsroom.desk.context import go_back, tidy_name

pages = Blueprint("editor", __name__)


@pages.get("/name")
def name() -> str:
    return render_template("name.html")


@pages.post("/name")
def set_name() -> ResponseReturnValue:
    if given := tidy_name(request.form.get("name", "")):
        session["editor"] = given
    else:
        flash(_("Give your name first."), "bad")
    return go_back()


@pages.post("/language")
def set_language() -> ResponseReturnValue:
    response = make_response(go_back())
    if (code := request.form.get("language", "")) in languages.NAMES:
        response.set_cookie(languages.COOKIE, code, timedelta(days=365), samesite="Lax")
    return response
