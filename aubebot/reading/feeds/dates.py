"""A date as publishers write it. What cannot be read is no date: none is invented."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime
from functools import lru_cache
from importlib import import_module
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aubebot.common.folding import fold
from aubebot.reading.language import language_code

_LONGEST = 100
_LANGUAGES = ("en", "fr", "de", "pt", "es", "it", "cs", "pl", "nl", "sk")
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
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
# Names that mean another zone in a feed of that language.
_LOCAL_ZONE_NAMES = {("zh", "CST"): "Asia/Shanghai", ("he", "IST"): "Asia/Jerusalem"}
# For a date that names no zone. English, Spanish, Russian and Arabic have no usual one.
_USUAL_ZONES = {
    tag: zone
    for zone, tags in {
        "Europe/Paris": "fr fr-fr fr-be fr-ch fr-lu",
        "Europe/Prague": "cs cs-cz sk sk-sk",
        "Europe/Berlin": "de de-de de-at de-ch nl nl-nl nl-be da da-dk sv sv-se no nb nb-no",
        "Europe/Warsaw": "pl pl-pl hu hu-hu sl sl-si hr hr-hr",
        "Europe/Rome": "it it-it it-ch es-es ca ca-es",
        "Europe/Lisbon": "pt-pt",
        "Europe/Athens": "el el-gr ro ro-ro bg bg-bg fi fi-fi uk uk-ua",
        "Europe/Istanbul": "tr tr-tr",
        "America/Sao_Paulo": "pt-br",
        "Asia/Shanghai": "zh zh-cn zh-tw zh-hk zh-hans zh-hant",
        "Asia/Tokyo": "ja ja-jp ko ko-kr",
    }.items()
    for tag in tags.split()
}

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
_ZONE_AT_END = re.compile(r"(?:[+-]\d\d:?\d\d|\dZ|GMT|UTC)\s*$")
_XSD_DAY = re.compile(r"\d{4}-\d\d-\d\d[+-]\d\d:\d\d")  # a day and its zone, in XML Schema


def read_date(text: str, language: str = "") -> datetime | None:
    """In UTC. `language` is the feed's."""
    try:
        moment = _as_written(text, language)
        moment = moment.replace(tzinfo=moment.tzinfo or usual_zone(language)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    # Software writes year 1 or the start of 1970 where it has no date. The 1400s are those of the
    # Persian and Islamic calendars.
    is_placeholder = moment.year < 1600 or abs(moment.timestamp()) <= 86400
    return None if is_placeholder or moment.year > 9998 else moment


def bare_day(text: str, language: str) -> date | None:
    """The day that `text` gives, if it gives no time. `read_date` has accepted it."""
    text = text.strip()
    has_time = ":" in text or _TIME.search(text) or re.search(r"\dT\d|\d{10}", text)
    return None if has_time and not _XSD_DAY.fullmatch(text) else _as_written(text, language).date()


def names_zone(text: str) -> bool:
    """Whether the date ends in a zone that means the same in every language."""
    return bool(_ZONE_AT_END.search(text[-30:]))


@lru_cache(maxsize=64)
def usual_zone(language: str) -> tzinfo:
    tag = _tag(language)
    name = _USUAL_ZONES.get(tag if "-" in tag else language_code(tag) or "")
    return ZoneInfo(name) if name else UTC


def _tag(language: str) -> str:
    return language[:40].strip().lower().replace("_", "-")


def _as_written(text: str, language: str) -> datetime:
    text = " ".join(text[:1000].replace("−", "-").split())
    if not text or len(text) > _LONGEST:
        raise ValueError
    return _standard(text) or _spelled_out(text, language)


def _standard(text: str) -> datetime | None:
    if _RFC_822.fullmatch(text):
        return parsedate_to_datetime(text.replace("-0000", "+0000"))
    if text.isdecimal() and len(text) in (10, 13):  # Unix time, in seconds or milliseconds
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if _XSD_DAY.fullmatch(text):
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
    zone, rest = _zone(text[time.end() :], language)
    day = _day(f"{text[: time.start()]} {rest}", language)
    return day.replace(tzinfo=zone) + timedelta(hours=hour, minutes=minute, seconds=second)


def _zone(after_time: str, language: str) -> tuple[tzinfo | None, str]:
    """The zone, and the text without its figures."""
    if offset := _OFFSET.match(after_time):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size), after_time[offset.end() :]
    for word in _ZONE_WORD.findall(after_time):
        word = _LOCAL_ZONE_NAMES.get((language_code(language) or "", word.upper()), word)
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
        # The last, because "mar." is also Tuesday in French, Spanish and Italian.
        *_, month = _numbers_named(text, _MONTHS, language)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return datetime(_full_year(year), month, int(day))
    if len(numbers[0] if numbers else "") == 4:
        full_year, month, day_of_month = map(int, numbers)
        return datetime(full_year, month, day_of_month)
    first, second, year = numbers
    orders = [(int(second), int(first)), (int(first), int(second))]
    if "/" in text and _tag(language) in ("en", "en-us"):
        orders.reverse()
    days = [datetime(_full_year(year), month, day) for month, day in orders if month <= 12]
    if len(days) > 1 and (words := text[: text.index(first)].strip()):
        weekdays = _numbers_named(words, _WEEKDAYS, language)
        days.sort(key=lambda day: day.isoweekday() not in weekdays)
    likeliest, *_ = days
    return likeliest


def _full_year(year: str) -> int:
    return int(year) + (0 if len(year) > 2 else 1900 if int(year) >= 70 else 2000)


def _numbers_named(text: str, names: str, language: str) -> list[int]:
    """The months or weekdays that `text` names, counted from 1."""
    numbers = _translations(names, language_code(language))
    return [numbers[word] for word in re.findall(r"[^\W\d]+", fold(text)) if word in numbers]


@lru_cache(maxsize=32)
def _translations(names: str, language: str | None) -> dict[str, int]:
    """From dateparser's data. Its parser takes 2 ms a date, and reads "yesterday" as one."""
    own = [language] if language in import_module("dateparser.data").language_order else []
    loader = import_module("dateparser.languages").default_loader
    return {
        fold(translated).rstrip("."): number
        for code in (*reversed(_LANGUAGES), *own)
        for number, name in enumerate(names.split(), 1)
        for translated in loader.get_locale(code).info[name]
    }
