"""Times as people type them after --since or --until, and the zone that they are in."""

import os
import re
from datetime import UTC, date, datetime, time, timedelta
from time import tzset

from aubebot.common.errors import AubeBotError
from aubebot.common.folding import fold
from aubebot.common.language import _

# English, French and Czech, folded.
_UNIT_SECONDS = {
    "s|sec(ond)?s?|secondes?": 1,
    "m|mn|min(ute)?s?": 60,
    "h|hours?|heures?|hodin[ay]?": 3600,
    "d|days?|j|jours?|den|dn[iuy]": 86400,
    "w|weeks?|sem(aine)?s?|tyden|tydn[uy]": 7 * 86400,
    "months?|mois|mesic[eu]?": 30 * 86400,
    "y|years?|ans?|rok[uy]?": 365 * 86400,
}
_DAYS_AGO = {"today": 0, "aujourd'hui": 0, "dnes": 0, "yesterday": 1, "hier": 1, "vcera": 1}
_DAYS_AGO |= {"avant-hier": 2, "predevcirem": 2}
_MONTHS = (
    *("january janvier ledna", "february fevrier unora", "march mars brezna", "april avril dubna"),
    *("may mai kvetna", "june juin cervna", "july juillet cervence", "august aout srpna"),
    *("september septembre zari", "october octobre rijna", "november novembre listopadu"),
    "december decembre prosince",
)
_AGO = r"(?:il y a )?(\d{1,9}(?:[.,]\d+)?) ?([a-z]+)(?: ago)?"
_DAY_AND_HOUR = r"(.+?)(?:,? (?:a |at )?(\d\d?)[:h](\d\d)?)?"


def use_timezone(name: str) -> None:
    """Make it the local zone of this process and its database sessions. "" keeps the machine's."""
    if name:
        os.environ["TZ"] = os.environ["PGTZ"] = name
        tzset()


def read_moment(typed: str, end_of_day: bool) -> datetime:
    """A time with no zone is local. A day stands for its start, or for its end."""
    typed = typed.strip()
    plain = " ".join(fold(typed).replace("’", "'").split())
    try:
        if age := re.fullmatch(_AGO, plain):
            return (datetime.now(UTC) - _length(age[1], age[2])).astimezone()
        if re.fullmatch(r"\d\d?:\d\d", plain):
            plain = f"today {plain}"
        written = re.fullmatch(_DAY_AND_HOUR, plain)
        if not written or not (day := _day(written[1])):
            return datetime.fromisoformat(typed.replace(" UTC", "Z")).astimezone()
        if written[2]:
            return datetime.combine(day, time(int(written[2]), int(written[3] or 0))).astimezone()
        return datetime.combine(day + timedelta(days=end_of_day), time()).astimezone()
    except (ValueError, OverflowError):
        raise AubeBotError(
            _(
                "%(typed)s is not a time. Write 2026-03-01, 2026-03-01T08:00, today, yesterday, "
                "or an age such as 90m, 12h, 3d or 2w.",
                typed=repr(typed),
            )
        ) from None


def _length(number: str, unit: str) -> timedelta:
    for names, seconds in _UNIT_SECONDS.items():
        if re.fullmatch(names, unit):
            return timedelta(seconds=float(number.replace(",", ".")) * seconds)
    raise ValueError(unit)


def _day(plain: str) -> date | None:
    if plain in _DAYS_AGO:
        return date.today() - timedelta(days=_DAYS_AGO[plain])
    if parts := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", plain):
        return date(*map(int, parts.groups()))
    if parts := re.fullmatch(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", plain):  # dots put the day first
        return date(*map(int, reversed(parts.groups())))
    if parts := re.fullmatch(r"(\d\d?)[-/](\d\d?)[-/](\d{4})", plain):
        first, second, year = map(int, parts.groups())
        if first != second and max(first, second) <= 12:
            raise AubeBotError(
                _(
                    "%(typed)s is ambiguous. Write %(one)s if the day comes first, "
                    "or %(other)s if the month does.",
                    typed=repr(plain),
                    one=date(year, second, first),
                    other=date(year, first, second),
                )
            )
        return date(year, min(first, second), max(first, second))
    if parts := re.fullmatch(r"(\d\d?)(?:er|\.)? ([a-z]{3,})\.? (\d{4})", plain):
        return date(int(parts[3]), _month(parts[2]), int(parts[1]))
    return date.fromisoformat(plain.upper()) if len(plain) <= len("2026-03-01") else None


def _month(start: str) -> int:
    (month,) = (number for number, names in enumerate(_MONTHS, 1) if f" {start}" in f" {names}")
    return month
