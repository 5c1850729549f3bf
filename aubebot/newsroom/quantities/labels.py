"""Numbers that are no quantity: dates, times, ranks, versions and parts of names."""

import re
from functools import cache

from babel.dates import get_month_names

from aubebot.common.folding import fold
from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.quantities.units import DURATION, Unit
from aubebot.newsroom.words import plain_words

_YEAR = re.compile(r"19[5-9][0-9]|20[1-5][0-9]")
_DATE_OR_TIME = re.compile(r"[-/:h×x][0-9]|\s?([ap]\.?m|Uhr)\b|(er|re|e|ème|th|st|nd|rd|º|ª)\b")
_PART_OF_A_NAME = re.compile(r"([^\W\d]-|[0-9][-/:x×]|[0-9] [hx×] |[#§]|\b[nN][°oº]\.? ?)$")
_LAST_WORD = re.compile(r"([\w.+]+)[ \u00a0]$")
_NUMBERED = frozenset(
    plain_words(
        """article category chapter chapitre class classe day episode épisode gen generation level
        ligne line niveau part partie phase release round saison scope season series stage tier top
        type update version week"""
    )
)
# In a headline with a capital on each word, these show that the number is not part of a name.
_VERBS = frozenset(
    plain_words(
        """add adds affects axes buys confirms creates cut cuts deliver delivers deploy deploys
        exceeds exposes finds fixes hire hires hit hits install installs kills lands lasts launch
        launches leaks loses nearly off orders passes patches plans reaches recalls removes sells
        sends ships slashes spans surpasses takes targets tops"""
    )
)
_CLOCK = re.compile(r"(?i)\b(à|dès|vers|um|às|las) $")
# One quantity in two units, such as "12 h 30" or "2 hours and 15 minutes": neither part is it.
_MIXED = re.compile(
    r"(?i)[0-9] ?(h|hours?|heures?|stunden?|horas?|min\w*|ft|feet|foot) (and |et |und |y |e )?"
    r"[0-9]{1,2}\b"
)
_WEIGHT_CLASS = re.compile(r"(?i)\b(judo|boxe|boxing|lutte|karaté|taekwondo|catégorie)")


def is_label(
    text: str, number: re.Match[str], unit: Unit | None, multiplied: bool, language: str
) -> bool:
    digits, before = number["digits"], text[max(0, number.start() - 30) : number.start()]
    if number["currency"] or not unit:
        return not unit
    if number["minus"] and not unit.name.startswith(("°", "degré", "%", "dB")):
        return True  # "-81 kg" is a class of athletes
    if unit.name == "kg" and _WEIGHT_CLASS.search(text):
        return True
    if _PART_OF_A_NAME.search(before) or _DATE_OR_TIME.match(text, number.end()):
        return True
    mixed = _MIXED.search(text, max(0, number.start() - 16), number.end() + 24)
    if mixed and mixed.start() < number.end() <= mixed.end():
        return True
    if unit.name == "heures" and _CLOCK.search(before):
        return True
    if " " in digits and (language == "en" or _is_numbered(before, language)):
        return True  # "iPhone 17 256 Go"
    is_word = not unit.known or unit.kind in (DURATION, "fois") or not unit.symbol
    if multiplied or not is_word or not re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,2})?", digits):
        return False
    next_word = text[number.end() : number.end() + 30].lstrip()
    neighbours = plain_words(before)[-1:] + plain_words(next_word)[:1]
    return bool(
        (_YEAR.fullmatch(digits) and (unit.kind == DURATION or not unit.known))
        or (len(digits) <= 2 and not unit.known and _months(language).intersection(neighbours))
        or (language not in ("en", "de") and next_word[:2].istitle())  # "24 Horas", "20 Minutes"
        or ((not unit.known or unit.kind == DURATION) and _is_numbered(before, language, digits))
    )


def begins_no_range(text: str, start: int, end: int, language: str) -> bool:
    """As in "Pixel 9 à 499 €" or "from 2020 to 40 GW"."""
    before, digits = text[max(0, start - 30) : start], text[start:end]
    is_bare = re.fullmatch(r"[0-9.,]+", digits)
    is_named = _is_numbered(before, language, digits) or _PART_OF_A_NAME.search(before)
    return bool(is_bare and (is_named or _YEAR.fullmatch(digits)))


def continues_a_number(text: str, start: int, end: int) -> bool:
    """As in "vingt deux millions", "half a million" or "un million et demi"."""
    before = r"(?i)(vingt|trente|\w+ante|cents?|et|\w+ty|hundred|and|point|virgule) $"
    return bool(
        re.search(before, text[max(0, start - 12) : start]) or "demi" in text[end : end + 9]
    )


def _is_numbered(before: str, language: str, digits: str = "") -> bool:
    """Whether the word before takes the number as part of its name: "Ariane 6", "version 2"."""
    if not (match := _LAST_WORD.search(before)) or match[1].endswith("."):
        return False
    word, plain = match[1], fold(match[1])
    if plain in _NUMBERED:
        return True
    if word.islower() or plain in COMMON or plain in _VERBS or word.isdigit():
        return False
    # German gives every noun a capital, so only a small number is likely to be a name's.
    return len(digits) <= 2 if language == "de" else True


@cache
def _months(language: str) -> frozenset[str]:
    names = [get_month_names(width, locale=language) for width in ("wide", "abbreviated")]
    return frozenset(plain_words(" ".join(name for form in names for name in form.values())))
