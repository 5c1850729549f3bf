"""How values appear on a page."""

import re
from datetime import date, datetime
from typing import Any

from babel.dates import format_date, format_datetime
from flask import Flask, request, url_for
from markupsafe import Markup, escape

from aubebot.common import limits
from aubebot.common.language import N_, _, number
from aubebot.newsroom.desk import context, reasons
from aubebot.newsroom.desk.languages import language
from aubebot.store import activity
from aubebot.store.search import MARKS

# text_status: its tone, its label, and what it means for an editor.
STATUSES = {
    "feed": ("good", N_("Full text"), N_("The feed carried the text.")),
    "page": ("good", N_("Full text"), N_("The robot read the page.")),
    "pending": ("wait", N_("Page waiting"), N_("The page waits for its turn.")),
    "unrequested": ("plain", N_("Summary only"), N_("The page is read only if an editor asks.")),
    "expired": ("plain", N_("Summary only"), N_("The page was not read.")),
    "paywalled": ("warn", N_("Paid"), N_("The article is paid, so its text is not kept.")),
    "reserved": ("warn", N_("Reserved"), N_("The publisher has reserved the text.")),
    "disallowed": ("warn", N_("Out of bounds"), N_("The robot may not ask for the page.")),
    "refused": ("bad", N_("Access refused"), N_("The robot was turned away.")),
    "failed": ("bad", N_("Not read"), N_("The page could not be read.")),
}


def provide(app: Flask) -> None:
    for function in (is_web, marked, when, written, number, whole_words):
        app.add_template_filter(function)
    app.jinja_env.globals.update(
        here=here,
        editor=context.editor,
        operator=operator,
        first_step=first_step,
        reasons=reasons,
        STATUSES=STATUSES,
    )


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


def whole_words(text: str, most: int = limits.SUMMARY_CHARS) -> str:
    """A text that reaches `most` was cut there, or is now. It ends on a whole word."""
    if len(text) < most - 1:  # a cut after a space leaves one character less
        return text
    return re.sub(r"\s+\S{0,60}\Z", "", text[:most]).rstrip(",;:") + "…"


def when(moment: datetime | date | None) -> Markup:
    """A time as short as it can be. A bare day is the same in every zone."""
    if moment is None:
        return escape(_("never"))
    if not isinstance(moment, datetime):
        shown = format_date(moment, "d MMM y", language())
        return Markup('<time datetime="{}">{}</time>').format(moment, shown)
    local, today = _local(moment), date.today()
    if local.date() == today:
        pattern = "HH:mm"
    else:
        pattern = "d MMM HH:mm" if local.year == today.year else "d MMM y"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        local.isoformat(timespec="seconds"),
        written(moment, "d MMMM y HH:mm:ss ZZZZ"),
        written(moment, pattern),
    )


def written(moment: datetime, pattern: str) -> str:
    """By one of Unicode's date patterns, in the editor's language and the policy's zone."""
    return format_datetime(_local(moment), pattern, locale=language())


def _local(moment: datetime) -> datetime:
    return moment.astimezone() if 1 < moment.year < 9999 else moment


def notice_with_link(text: str, path: str, label: str) -> Markup:
    return Markup('{} <a href="{}">{}</a>').format(text, path, label)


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
    except context.Unavailable:  # the page that reports a bad policy has a masthead too
        return ""


def first_step() -> str | None:
    """What a new installation lacks: "sources", then a "crawl"."""
    if "feeds" not in context.policy().spiders:
        return None
    has = activity.beginnings(context.db())
    if not has.sources:
        return "sources"
    return None if has.items or has.runs else "crawl"
