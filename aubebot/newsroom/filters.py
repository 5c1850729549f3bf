"""Search filters as people type them, on the command line or on the desk."""

import re
from datetime import date, datetime, time, timedelta

from aubebot.errors import AubeBotError
from aubebot.store.search import Filters

_HOURS = {"h": 1, "d": 24, "w": 24 * 7}


def read(
    query: str,
    since: str | None = None,
    until: str | None = None,
    source: str | None = None,
    tag: str | None = None,
    language: str | None = None,
) -> Filters:
    """An empty value is no filter."""
    if language and not re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)?", language):
        raise AubeBotError(f"The language {language!r} is not a two-letter code such as fr.")
    filters = Filters(
        query,
        _moment(since, end_of_day=False) if since else None,
        _moment(until, end_of_day=True) if until else None,
        source or None,
        tag or None,
        language[:2] if language else None,
    )
    if filters.since and filters.until and filters.since >= filters.until:
        raise AubeBotError(f"The period ends ({until}) before it starts ({since}).")
    return filters


def _moment(typed: str, end_of_day: bool) -> datetime:
    """A time with no zone is local, and a day is included whole."""
    typed = typed.strip()
    try:
        if ago := re.fullmatch(r"(\d+) ?([hdw])", typed):
            return datetime.now().astimezone() - timedelta(hours=int(ago[1]) * _HOURS[ago[2]])
        if typed in ("today", "yesterday"):
            day = date.today() - timedelta(days=typed == "yesterday")
        elif len(typed) <= len("2026-03-01"):
            day = date.fromisoformat(typed)
        else:
            return datetime.fromisoformat(typed).astimezone()
        return datetime.combine(day + timedelta(days=end_of_day), time()).astimezone()
    except (ValueError, OverflowError):
        raise AubeBotError(
            f"{typed!r} is not a date. Write 2026-03-01, 2026-03-01T08:00, today, yesterday, "
            "or an age such as 12h, 3d or 2w."
        ) from None
