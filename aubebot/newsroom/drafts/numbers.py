"""The numbers in a text, with their units: "1,2 GW", "€3.5bn", "40 000 foyers"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from aubebot.common.folding import fold
from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.drafts.units import (
    COUNTED,
    DURATIONS,
    MONTHS,
    MULTIPLIERS,
    SMALL_NUMBERS,
    SPELLED,
    SYMBOLS,
    Unit,
)
from aubebot.newsroom.words import placed_words, plain_words

_NUMBER = re.compile(
    r"(?P<currency>(?:US|R)?[$€£]|\b(?:EUR|USD|GBP|CHF))?(?(currency)\s?|(?<![\w.,]))"
    r"(?P<minus>(?<![^\s(])[-−])?"
    r"(?P<digits>[0-9]{1,3}(?:[ \u00a0\u202f\u2009'’][0-9]{3}(?![0-9])){1,5}(?:[.,][0-9]{1,9})?"
    r"|[0-9]{1,18}(?:[.,][0-9]{1,9}){0,5})"
)
_IN_WORDS = re.compile(r"\b(\w{3,7}) (?=[mbMB]il)")
_SYMBOL = re.compile(
    r"[\s-]?(?:de\s|d['’])?("
    + "|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))
    + r")(?:(?<=[%€$£])|(?![\w'’]))"
)
_LETTER_MULTIPLIER = re.compile(r"\s?(k|K|M|Mds?|B)(?=\s?[€$£])")
_AFTER_CURRENCY = re.compile(r"([kKmMbB])\b")
_POWERS = {"k": 3, "m": 6, "md": 9, "mds": 9, "b": 9}
_NEXT_WORD = re.compile(r"[\s-]?((?i:mrd|mio|mil|mld|mln|tis|tys)\.(?=\s)|[^\W\d_]+)")
_DATE_OR_TIME = re.compile(r"[-/:h][0-9]|\s?(h|[ap]\.?m|Uhr)\b|(er|re|e|ème|th|st|nd|rd|º|ª)\b")
_PART_OF_A_NAME = re.compile(r"([^\W\d]-|[0-9][-/:]|[0-9] h )$")


@dataclass(frozen=True)
class Number:
    value: Decimal
    unit: Unit | None  # None for a date, a rank, a model's number...
    start: int
    end: int

    @property
    def amount(self) -> Decimal:
        """In the smallest unit of its kind, so that 1.2 GW equals 1,200 MW."""
        return self.value * self.unit.size if self.unit else self.value


def numbers_in(text: str, language: str | None) -> Iterator[Number]:
    for match in _IN_WORDS.finditer(text):  # "deux millions de tonnes"
        if small := SMALL_NUMBERS.get(fold(match[1])):
            power, end = _multiplier(text, match.end(1), False)
            if power:
                value = Decimal(small).scaleb(power)
                measure, end = _unit(text, end, True)
                yield Number(value, measure, match.start(), end)
    for match in _NUMBER.finditer(text):
        written = _value(match["digits"], language)
        if written is None:
            continue
        power, end = _multiplier(text, match.end(), bool(match["currency"]))
        unit: Unit | None
        if match["currency"]:
            unit = SYMBOLS[match["currency"]]
        else:
            unit, end = _unit(text, end, bool(power))
            if not power and _is_a_label(text, match, unit):
                unit, end = None, match.end()
        value = written.scaleb(power) * (-1 if match["minus"] and unit else 1)
        yield Number(value, unit, match.start(), end)


def in_french(value: Decimal, unit: str = "") -> tuple[str, str]:
    """A value and its unit as French writes them: ("3,5", "milliards d’euros")."""
    for power, word in ((9, "milliard"), (6, "million")):
        short = value.scaleb(-power)
        if abs(short) >= 1 and short == round(short, 3):
            noun = {"€": "euros", "$": "dollars", "£": "livres"}.get(unit, unit)
            of = "" if not noun else " d’" if fold(noun[0]) in "aeiouh" else " de "
            return in_french(short)[0], f"{word}{'s' * (abs(short) >= 2)}{of}{noun}"
    return f"{value.normalize():,f}".replace(",", " ").replace(".", ","), unit


def _value(digits: str, language: str | None) -> Decimal | None:
    spaced = re.sub(r"[^0-9.,]", "", digits)
    *groups, last = re.split(r"[.,]", spaced)
    marks = re.findall(r"[.,]", spaced)
    if not marks:
        return Decimal(last)
    if any(len(group) != 3 for group in groups[1:]):
        return None  # a date or a version
    could_group = len(last) == 3 and len(groups[0]) <= 3 and groups[0] != "0" and spaced == digits
    if len(marks) > 1 and len(set(marks)) == 1:
        return Decimal("".join(groups) + last) if could_group else None
    # "1,500" is ambiguous: the language decides, and without one it is a thousand and a half.
    decimal_mark = {None: "", "en": "."}.get(language, ",")
    if len(marks) == 1 and could_group and marks[0] != decimal_mark:
        return Decimal(groups[0] + last)
    return Decimal(f"{''.join(groups)}.{last}")


def _multiplier(text: str, start: int, after_currency: bool) -> tuple[int, int]:
    if letter := (_AFTER_CURRENCY if after_currency else _LETTER_MULTIPLIER).match(text, start):
        return _POWERS[letter[1].lower()], letter.end()
    power = 0
    while (word := _NEXT_WORD.match(text, start)) and fold(word[1]) in MULTIPLIERS:
        power, start = power + MULTIPLIERS[fold(word[1])], word.end()
        if power >= 6:  # only "mil millones" goes on
            break
    return power, start


def _unit(text: str, start: int, multiplied: bool) -> tuple[Unit | None, int]:
    if symbol := _SYMBOL.match(text, start):
        return SYMBOLS[symbol[1]], symbol.end()
    phrase = re.match(r"[\s-]?[^\W\d_]+(?:[ \u00a0'’-][^\W\d_]+){0,3}", text[start : start + 80])
    words = placed_words(phrase[0]) if phrase else []
    if multiplied and words and words[0].plain in ("de", "d", "of"):
        del words[0]
    if words and words[0].plain in ("new", "nouveaux", "nouvelles", "neue", "nuevos", "novos"):
        del words[0]
    for count in range(len(words), 0, -1):
        if unit := SPELLED.get(tuple(word.plain for word in words[:count])):
            return unit, start + words[count - 1].end
    if words and words[0].start and len(words[0].plain) > 2 and words[0].plain not in COMMON:
        noun = text[start + words[0].start : start + words[0].end]  # whatever is counted
        return Unit(noun, words[0].plain[:6], known=False), start + words[0].end
    return (Unit("", "", known=False) if multiplied else None), start


def _is_a_label(text: str, match: re.Match[str], unit: Unit | None) -> bool:
    """A date, a time, a rank or part of a name, rather than a quantity."""
    if unit and unit.known:
        year = re.fullmatch(r"20[1-5][0-9]", match["digits"])
        return bool(year) and unit.kind in COUNTED | DURATIONS
    before = text[max(0, match.start() - 30) : match.start()]
    neighbours = plain_words(before)[-1:] + plain_words(text[match.end() : match.end() + 30])[:1]
    return bool(
        re.fullmatch(r"(19|20)[0-9]{2}", match["digits"])
        or _DATE_OR_TIME.match(text, match.end())
        or _PART_OF_A_NAME.search(before)
        or (len(match["digits"]) <= 2 and MONTHS.intersection(neighbours))
        or (len(match["digits"]) <= 3 and _follows_a_name(before, unit))
    )


def _follows_a_name(before: str, unit: Unit | None) -> bool:
    """As in "Ariane 6 décolle", but not in "Avec 6 fusées" or "Farm Adds 300 Turbines"."""
    word = re.search(r"(\w*[A-Z]\w*) $", before)
    return bool(word and fold(word[1]) not in COMMON and not (unit and unit.name.istitle()))
