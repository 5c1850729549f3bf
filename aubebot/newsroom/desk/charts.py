"""Counts over time, ready to be drawn as bars."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta


@dataclass(frozen=True)
class Bar:
    start: datetime
    count: int
    failed: int = 0


def last_days(count: int) -> list[datetime]:
    """Local midnights, oldest first, today's included."""
    days = (date.today() - timedelta(days=ago) for ago in reversed(range(count)))
    return [datetime.combine(day, time()).astimezone() for day in days]


def last_hours(count: int) -> list[datetime]:
    hour = datetime.now().astimezone().replace(minute=0, second=0, microsecond=0)
    return [(hour - timedelta(hours=ago)).astimezone() for ago in reversed(range(count))]
