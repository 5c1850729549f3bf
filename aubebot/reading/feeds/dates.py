"""A date as publishers write it. What cannot be read is no date: none is invented."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib import import_module
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aubebot.common.folding import fold
from aubebot.reading.language import language_code

_LONGEST = 100
_LANGUAGES = ("en", "fr", "de", "pt", "es", "it", "cs", "pl", "nl", "sk")
_MONTHS = "january february march april may june july august september october november december"
_ZONE_NAMES = {
    0: "Z UT UTC GMT TU WET WEZ",
    1: "CET MET MEZ SEČ SEC HNEC WEST WESZ BST WAT",
    2: "CEST CEDT MEST MESZ SELČ SELC HAEC EET OEZ SAST",
    3: "EEST OESZ MSK TRT EAT",
    5.5: "IST",
    8: "HKT SGT AWST",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
    -2: "BRST",
    -3: "BRT ART ADT",
    -4: "EDT AST",
    -5: "EST CDT",
    -6: "CST MDT",
    -7: "MST PDT",
    -8: "PST AKDT",
    -9: "AKST",
    -10: "HST",
}
_ZONES = {
    name: timezone(timedelta(hours=hours))
    for hours, names in _ZONE_NAMES.items()
    for name in names.split()
}
_AMERICAN_ZONES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}

_RFC_822 = re.compile(
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun), )?\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov"
    r"|Dec) [12]\d{3} (?!24)\d\d:\d\d:[0-5]\d (?:[+-]\d{4}|GMT)"
)
_TIME = re.compile(
    r"(?i)(?<!\d)(\d\d?)(?::| ?h ?|\.(?=\d\d uhr)|(?=h\b| uhr| ?[ap]m\b))"
    r"(\d\d)?(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
)
_OFFSET = re.compile(r"(?i)\s*(?:[a-z]{2,4} ?)?([+-])(\d\d?):?(\d\d)?(?![\d./-])")
_ZONE_WORD = re.compile(r"[A-Z][a-z]+/[A-Za-z_]+|[^\W\d]+")


def read_date(text: str, language: str = "", zone: tzinfo = UTC) -> datetime | None:
    """In UTC. `language` is the feed's, and `zone` is for a date that names none."""
    text = " ".join(text[:1000].replace("−", "-").split())
    if not text or len(text) > _LONGEST:
        return None
    try:
        moment = _standard(text) or _spelled_out(text, language)
        moment = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    # Software writes year 1 or the start of 1970 where it has no date.
    is_placeholder = moment.year < 1000 or abs(moment.timestamp()) <= 86400
    return None if is_placeholder or moment.year > 9998 else moment


def _standard(text: str) -> datetime | None:
    if _RFC_822.fullmatch(text):
        return parsedate_to_datetime(text.replace("-0000", "+0000"))
    if text.isdecimal() and len(text) in (10, 13):  # Unix time, in seconds or milliseconds
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if re.fullmatch(r"\d{4}-\d\d-\d\d[+-]\d\d:\d\d", text):  # a day and its zone, in XML Schema
        text = f"{text[:10]}T00:00{text[10:]}"
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _spelled_out(text: str, language: str) -> datetime:
    time = _TIME.search(text)
    if not time:
        return _day(text, language)
    hour, minute, second = (int(part or 0) for part in time.groups()[:3])
    if time[4] and hour <= 12:
        hour = hour % 12 + 12 * (time[4].lower() == "p")
    zone, rest = _zone(text[time.end() :])
    day = _day(f"{text[: time.start()]} {rest}", language)
    return day.replace(tzinfo=zone) + timedelta(hours=hour, minutes=minute, seconds=second)


def _zone(after_time: str) -> tuple[tzinfo | None, str]:
    """The zone, and the text without its figures."""
    if offset := _OFFSET.match(after_time):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size), after_time[offset.end() :]
    for word in _ZONE_WORD.findall(after_time):
        if word.upper() in _ZONES:
            return _ZONES[word.upper()], after_time
        if word in _AMERICAN_ZONES:
            word = f"America/{_AMERICAN_ZONES[word]}"
        if "/" in word:
            try:
                return ZoneInfo(word), after_time
            except (ZoneInfoNotFoundError, OSError):
                break
    return None, after_time


def _day(text: str, language: str) -> datetime:
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2:
        months = _month_numbers(language_code(language))
        # The last, because "mar." is also Tuesday in French, Spanish and Italian.
        *_, month = (months[w] for w in re.findall("[^\\W\\d]+", fold(text)) if w in months)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    elif len(numbers[0] if numbers else "") == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers
        is_american = "/" in text and language.lower().replace("_", "-") in ("en", "en-us")
        if int(month) > 12 or (is_american and int(day) <= 12):
            day, month = month, day
    century = 0 if len(year) > 2 else 1900 if int(year) >= 70 else 2000
    return datetime(century + int(year), int(month), int(day))


@lru_cache(maxsize=32)
def _month_numbers(language: str | None) -> dict[str, int]:
    """dateparser's month names. Its parser takes 2 ms a date, and reads "yesterday" as one."""
    own = [language] if language in import_module("dateparser.data").language_order else []
    loader = import_module("dateparser.languages").default_loader
    return {
        fold(name).rstrip("."): number
        for code in (*reversed(_LANGUAGES), *own)
        for number, month in enumerate(_MONTHS.split(), 1)
        for name in loader.get_locale(code).info[month]
    }
