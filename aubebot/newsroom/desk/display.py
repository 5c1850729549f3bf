"""How values appear on a page."""

import re
from datetime import datetime
from typing import Any

from babel.dates import format_datetime
from babel.numbers import format_decimal
from flask import Flask, request, url_for
from markupsafe import Markup, escape

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.common.words import counted
from aubebot.newsroom.desk import context
from aubebot.newsroom.desk.languages import language
from aubebot.store.search import MARKS

# text_status: its tone, its label, and what it means for an editor.
STATUSES = {
    "feed": ("good", "Full text", "The feed carried the text."),
    "page": ("good", "Full text", "The robot read the page."),
    "pending": ("wait", "Page waiting", "The page waits for its turn."),
    "unrequested": ("plain", "Summary only", "The page is read only if an editor asks."),
    "expired": ("plain", "Summary only", "The page's turn did not come in time."),
    "paywalled": ("warn", "Paid", "The article is paid, so its text is not kept."),
    "reserved": ("warn", "Reserved", "The publisher has reserved the text."),
    "disallowed": ("warn", "Disallowed", "The robot may not ask for the page."),
    "refused": ("bad", "Refused", "The site refused the robot."),
    "failed": ("bad", "Not read", "The page could not be read."),
}


def provide(app: Flask) -> None:
    for function in (is_web, marked, when, number, counted, headline):
        app.add_template_filter(function)
    app.add_template_global(here)
    app.add_template_global(context.editor)
    app.add_template_global(operator)
    app.add_template_global(STATUSES, "STATUSES")  # type: ignore[arg-type]


def is_web(url: str | None) -> bool:
    """Only such an address may become a link."""
    return bool(url and re.match(r"(?i)https?://", url))


def marked(text: str) -> Markup:
    start, end = MARKS
    pieces = re.split(f"{start}([^{start}{end}]*){end}", text)
    return Markup("").join(
        Markup("<mark>%s</mark>") % piece if place % 2 else escape(piece)
        for place, piece in enumerate(pieces)
    )


def when(moment: datetime | None) -> Markup:
    if moment is None:
        return escape(_("never"))
    now = datetime.now().astimezone()
    local = moment.astimezone() if 1 < moment.year < 9999 else moment
    if local.date() == now.date():
        pattern = "HH:mm"
    else:
        pattern = "d MMM HH:mm" if local.year == now.year else "d MMM y"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        local.isoformat(timespec="seconds"),
        format_datetime(local, "d MMMM y HH:mm:ss ZZZZ", locale=language()),
        format_datetime(local, pattern, locale=language()),
    )


def number(value: float) -> str:
    return format_decimal(value, locale=language())


def headline(markdown: str) -> str:
    return markdown.strip().partition("\n")[0].lstrip("# ") or "Empty draft"


def here(**changes: Any) -> str:
    """This page's address with some parameters changed."""
    kept = {name: value for name, value in request.args.items() if not name.startswith("_")}
    kept.pop("endpoint", None)
    kept.pop("token", None)
    values: dict[str, Any] = kept | (request.view_args or {}) | changes
    return url_for(request.endpoint, **values) if request.endpoint else "/"


def operator() -> str:
    try:
        return context.policy().operator
    except AubeBotError:  # the page that reports a bad policy has a masthead too
        return ""
