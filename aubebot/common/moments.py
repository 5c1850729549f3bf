"""A time as people type it after --since or --until."""

import re
from datetime import date, datetime, time, timedelta

from aubebot.common.errors import AubeBotError

_AGO = re.compile(
    r"(?i)(\d{1,9}(?:\.\d+)?) ?"
    r"(s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?|d|days?|w|weeks?)(?: ago)?"
)
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def read_moment(typed: str, end_of_day: bool) -> datetime:
    """A time with no zone is local. A day stands for its start, or for its end."""
    typed = typed.strip()
    try:
        if ago := _AGO.fullmatch(typed):
            age = timedelta(seconds=float(ago[1]) * _UNIT_SECONDS[ago[2][0].lower()])
            return (datetime.now().astimezone() - age).astimezone()
        if typed in ("today", "yesterday"):
            day = date.today() - timedelta(days=typed == "yesterday")
        elif len(typed) <= len("2026-03-01"):
            day = date.fromisoformat(typed)
        else:
            return datetime.fromisoformat(typed.replace(" UTC", "Z")).astimezone()
        return datetime.combine(day + timedelta(days=end_of_day), time()).astimezone()
    except (ValueError, OverflowError):
        raise AubeBotError(
            f"{typed!r} is not a time. Write 2026-03-01, 2026-03-01T08:00, today, yesterday, "
            "or an age such as 90m, 12h, 3d or 2w."
        ) from None
