"""The audit, as `aubebot audit` makes it."""

from datetime import datetime, timedelta

from flask import Blueprint, abort, render_template, request

from aubebot.newsroom.desk.context import desk
from aubebot.reports.audit import audit
from aubebot.reports.audit.span import site_names

pages = Blueprint("audit", __name__)
SPANS = {1: "24 hours", 7: "7 days", 30: "30 days"}


@pages.get("/audit")
def index() -> str:
    days = request.args.get("days", 1, type=int)
    days = days if days in SPANS else 1
    host = request.args.get("host", "").strip() or None
    try:
        site = host and site_names(host)[0]
    except ValueError:
        abort(400, f"{host!r} is not a site's name, such as example.org.")
    since = datetime.now().astimezone() - timedelta(days=days)
    result = desk().recent.get(("audit", days, site), lambda db: audit(db, since, host))
    return render_template("audit.html", result=result, days=days, spans=SPANS, host=host or "")
