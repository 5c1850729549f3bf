"""Counts, lengths of time and sizes, as a person would say them."""

from datetime import UTC, datetime, timedelta


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(length: timedelta | float) -> str:
    seconds = length.total_seconds() if isinstance(length, timedelta) else length
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{round(max(seconds, 0), 0 if seconds >= 10 else 2):g} s"


def size(count: int) -> str:
    for unit, bytes_in_it in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if count >= bytes_in_it:
            return f"{count / bytes_in_it:.1f} {unit}"
    return f"{count} bytes"


def moment(when: datetime | float) -> str:
    """In the machine's time zone, which it names."""
    when = when if isinstance(when, datetime) else datetime.fromtimestamp(when, UTC)
    return when.astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")
