"""The times that a server asks for in its headers."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime


def max_age(cache_control: str) -> float:
    found = re.search(r'(?i)(?:^|[\s,])max-age\s*=\s*"?([0-9]{1,12})', cache_control)
    return float(found[1]) if found else 0


def retry_after(value: str, date: str, now: float) -> float | None:
    """Seconds to wait. A date counts from the server's own Date when that gives a longer wait."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    if (until := _time(value)) is None:
        return None
    return max(0, until - min(now, _time(date) or now))


def _time(value: str) -> float | None:
    try:
        moment = parsedate_to_datetime(value)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
