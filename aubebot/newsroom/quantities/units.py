"""The unit after a number, by its grammar: a prefixed measure, a currency or a noun, then rates.

A unit is read whole or not at all: "45 €/MWh" is never "45 €", and "3 $/widget" has no unit.
"""

import re
from collections.abc import Container
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from babel import numbers, units

from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.quantities import unit_names
from aubebot.newsroom.quantities.nouns import noun_at
from aubebot.newsroom.quantities.unit_names import CURRENCIES, CURRENCY_SIGNS, PREFIXES, Root
from aubebot.newsroom.words import Word, placed_words

if TYPE_CHECKING:
    from pint import UnitRegistry

DURATION = "[time]"


class Unit(NamedTuple):
    name: str  # as French writes it after 2 or more
    singular: str
    kind: str  # units of one kind can be compared
    size: Decimal = Decimal(1)
    known: bool = True  # otherwise it is a noun, which changes in translation
    symbol: str = ""  # as French writes it in a rate

    def after(self, value: Decimal) -> str:
        return self.name if abs(value) >= 2 else self.singular


Found = tuple[Unit, int] | None  # with where it ends

_SIGNS = "|".join(map(re.escape, sorted(CURRENCY_SIGNS, key=len, reverse=True)))
_CURRENCY_SIGN = re.compile(rf"\s?({_SIGNS})(?!\w)")
_SYMBOL = re.compile(r"[\s-]?(%|[°º] ?[CF]\b|[℃℉]|[A-Za-zµμ]+(?![^\W\d²³]|['’]\w))([²³]|[23]\b)?")
_PHRASE = re.compile(r"[\s-]?[^\W\d_]+(?:[ \u00a0'’-][^\W\d_]+){0,4}")
_SQUARE = re.compile(r"(?i)[\s-]?(?:(square|sq\.?)[\s-]|(cubic)[\s-]|(quadrat)|(kubik))")
_SQUARED = re.compile(r"(?i) (?:(carrés?|cuadrados?|quadrados?|čtverečních)|cubes?|c[uú]bicos?)\b")
_OF_WHAT = re.compile(r"(?i) (?:of |de |d['’])(?:CO[2₂]\w*|[^\W\d_]+)")
_SURE_RATE = re.compile(r"(?i)\s?/\s?|[\s-](?:per|pro|je)[\s-]| (?:par|por) ")
# These words make a rate only before a unit: "20 $ a month", "45 € le MWh", but "20 $ a head".
_POSSIBLE_RATE = re.compile(
    r"(?i)[\s-](?:an?|each|every|chaque|le|la|du|aux?|al|ao|im|am|za)[\s-]| (?:à |de )?l['’]"
)
_NOT_A_RATE = re.compile(r"(?i) (ago|after|before|earlier|later|suivante?|derni\w+|prochaine?)\b")
_RATE_ADVERB = re.compile(
    r"(?i) (?:(annually|yearly|annuel(?:le)?s?|jährlich|anuales|anuais|ročně|rocznie)"
    r"|(monthly|mensuel(?:le)?s?|monatlich|mensuales|mensais|měsíčně)|(daily|täglich|denně))\b"
)
_WORD_UNITS = [
    (r"(?:percentage|basis) points?\b", None),
    (r"points? de pourcentage\b|prozentpunkte?n?\b", "points de pourcentage"),
    (r"(?:degrés?|grad|grados|graus|stupňů|stopni)\b", "degrés"),
    (r"(?:times|fois|mal|veces|vezes)\b|[x×](?![\w]|\s?\d)", "fois"),
    (r"(?:cents?|centimes?|ct)\b", "centimes"),
]


def unit_at(text: str, start: int, language: str, currency: str | None = None) -> Found:
    """`currency` is the sign that stood before the number."""
    found = _currency(text, start, language)
    if currency and not (found and currency == "$" and "dollar" in found[0].name):  # "$5m CAD"
        end = found[1] if found else start
        found = (_money(CURRENCY_SIGNS[currency]), end) if currency in CURRENCY_SIGNS else None
    elif not found:
        found = _measure(text, start, language) or _other(text, start, language)
    while found and (longer := _with_rate(text, *found, language)) != found:
        found = longer
    is_cut = found and re.match(r"[·⋅^⁻]|\.(?:h|m|s)\b", text[found[1] : found[1] + 3])
    return None if is_cut else found


def _with_rate(text: str, unit: Unit, end: int, language: str) -> Found:
    """The unit with the rate that follows it, if any. None if there is one that we cannot read."""
    of_what = _OF_WHAT.match(text, end) if unit.known and unit.kind != "%" else None
    start = of_what.end() if of_what else end  # "2 tonnes de CO2 par an"
    if (adverb := _RATE_ADVERB.match(text, start)) and unit.kind not in ("%", DURATION):
        period = _measure(("year", "month", "day")[(adverb.lastindex or 1) - 1], 0, "en")
        assert period
        return _divided(unit, period[0], ""), adverb.end()
    mark = _SURE_RATE.match(text, start) or _POSSIBLE_RATE.match(text, start)
    if not mark:
        return unit, end
    is_sure = mark.re is _SURE_RATE
    count = re.compile(r"(100|1[ ,]?000|1?M|million)(?: de)?\s?(?=[^\W\d])|").match(
        text, mark.end()
    )
    assert count
    per = _measure(text, mark.end(), language, is_divisor=True)
    many = "" if per else count[1] or ""
    per = per or _measure(text, count.end(), language, is_divisor=True)
    if not per and is_sure:
        per = _counted_once(text, count.end(), language)
    if per and not _NOT_A_RATE.match(text, per[1]):
        return _divided(unit, per[0], many), per[1]
    # "20 M€ par la Bpi" is no rate.
    word = _words_at(text, mark.end())[:1]
    is_agent = mark[0] in (" par ", " por ") and (
        not word or word[0].plain in COMMON | {"rapport"} or text[mark.end()].isupper()
    )
    return None if is_sure and not is_agent else (unit, end)


def _divided(unit: Unit, per: Unit, count: str) -> Unit:
    size = Decimal(re.sub(r"\D", "", count) or 1)
    if count.endswith(("M", "million")):
        size, rate = Decimal(10**6), f" par million de {per.name}"
    elif count:
        rate = f"/{size} {per.symbol}" if unit.symbol and per.symbol else f" pour {size} {per.name}"
    else:
        is_wage = unit.kind in CURRENCIES and per.kind == DURATION
        in_symbols = unit.symbol and per.symbol and not is_wage
        rate = f"/{per.symbol}" if in_symbols else f" par {per.singular}"
    name, singular = (unit.symbol,) * 2 if rate.startswith("/") else (unit.name, unit.singular)
    kind, size = f"{unit.kind}/{per.kind}", unit.size / per.size / size
    return Unit(name + rate, singular + rate, kind, size, symbol=name + rate if "/" in rate else "")


def _counted_once(text: str, start: int, language: str) -> Found:
    """The noun of "per user" or "par habitant"."""
    if not (words := _words_at(text, start)) or words[0].plain in COMMON | {"rapport"}:
        return None
    word, end = text[start : start + words[0].end], start + words[0].end
    if not (noun := noun_at(f" {word.removesuffix('s')}s", 0, language)):
        return None
    singular = word if language == "fr" else re.sub(r"^(\w+)[sx]\b", r"\1", noun[0])
    return Unit(noun[0], singular, noun[0], known=False), end


def _measure(text: str, start: int, language: str, is_divisor: bool = False) -> Found:
    power = 1
    if square := _SQUARE.match(text, start):
        power, start = 2 if square.lastindex in (1, 3) else 3, square.end()
    names = unit_names.measure_names(language)
    if named := _longest_name(text, start, names):
        (prefix, root), end = names[named[0]], named[1]
        if squared := _SQUARED.match(text, end):
            power, end = 2 if squared[1] else 3, squared.end()
        if text.startswith(("-old", " old"), end):
            return None
    elif (match := _SYMBOL.match(text, start)) and _is_symbol(match, language, is_divisor):
        prefix, root = unit_names.measure_symbols()[match[1].replace(" ", "")]
        power, end = {"²": 2, "2": 2, "³": 3, "3": 3}.get(match[2], power), match.end()
        if root.symbols == "W" and (hours := re.compile(r"(?i)[ -]hours?\b").match(text, end)):
            root, end = unit_names.measure_symbols()["Wh"][1], hours.end()
    else:
        return None
    if power > 1 and root.pint not in ("meter", "foot", "mile", "inch"):
        return None
    return _sized(prefix, root, power), end


def _is_symbol(match: re.Match[str], language: str, is_divisor: bool) -> bool:
    symbol = match[1].replace(" ", "")
    if symbol not in unit_names.measure_symbols():
        return False
    if symbol in ("To", "Go", "Mo", "Po", "Eo", "Ko", "ko", "ch"):  # "Cuts 500 To Save Money"
        return language == "fr"
    is_attached = match.start(1) == match.start()
    return is_divisor or not (is_attached and symbol in ("s", "h", "l", "t"))  # "1990s", "14h"


@cache
def _sized(prefix: str, root: Root, power: int) -> Unit:
    registry = _registry()
    size, base = registry.get_root_units(f"{PREFIXES.get(prefix, '')}{root.pint} ** {power}")
    kind = str(base.dimensionality) if base.dimensionality else str(base) or root.symbols
    if root.pint in ("degC", "degF", "percent", "decibel"):  # no factor converts these
        size, kind = 1, root.symbols.split()[0]
    if root.pint == "baud":
        kind = "bit/[time]"
    exponent = ("", "²", "³")[power - 1]
    symbol = f"{prefix}{root.symbols.split()[0]}{exponent}" if root.symbols else ""
    name = singular = symbol
    if root.in_words and not prefix:
        after = (("", ""), (" carrés", " carré"), (" cubes", " cube"))[power - 1]
        name, singular = _french(root.cldr, 2) + after[0], _french(root.cldr, 1) + after[1]
        symbol = symbol if root.pint in ("second", "minute", "hour", "tonne", "liter") else ""
    return Unit(name, singular, kind, Decimal(f"{size:.12g}"), symbol=symbol)


def _french(cldr_unit: str, count: int) -> str:
    return units.format_unit(count, cldr_unit, locale="fr")[2:]


@cache
def _registry() -> "UnitRegistry[float]":
    from pint import UnitRegistry  # slow to load, and many stories have no measure

    registry: UnitRegistry[float] = UnitRegistry()
    for name in ("flops", "tops", "fps"):
        registry.define(f"{name} = [{name}]")
    return registry


def _currency(text: str, start: int, language: str) -> Found:
    names = unit_names.currency_names(language)
    if named := _longest_name(text, start, names):
        is_english_verb = named[0] == ("won",) and start and text[start - 1].isdigit()
        return None if is_english_verb else (_money(names[named[0]]), named[1])
    if sign := _CURRENCY_SIGN.match(text, start):
        # "500 $ CAD", "500 dollars US"
        more = _currency(text, sign.end(), language) if sign[1] == "$" else None
        return more or (_money(CURRENCY_SIGNS[sign[1]]), sign.end())
    return None


def _money(code: str) -> Unit:
    symbol = CURRENCIES[code][0]
    name, singular = (symbol or numbers.get_currency_name(code, count, "fr") for count in (2, 1))
    return Unit(name, singular, code, symbol="" if name.islower() else symbol)


def _other(text: str, start: int, language: str) -> Found:
    for pattern, name in _WORD_UNITS:
        if match := re.compile(rf"(?i)\s?(?:{pattern})").match(text, start):
            name = name or f"points de {'base' if 'basis' in match[0].lower() else 'pourcentage'}"
            singular = name if name == "fois" else re.sub(r"s\b", "", name, count=1)
            return Unit(name, singular, name), match.end()
    if noun := noun_at(text, start, language):
        return Unit(noun[0], noun[0], noun[0][:6], known=False), noun[1]
    return None


def _words_at(text: str, start: int) -> list[Word]:
    phrase = _PHRASE.match(text, start, start + 80)
    return placed_words(phrase[0]) if phrase else []


def _longest_name(
    text: str, start: int, names: Container[unit_names.Words]
) -> tuple[unit_names.Words, int] | None:
    words = _words_at(text, start)
    for count in range(len(words), 0, -1):
        if (name := tuple(word.plain for word in words[:count])) in names:
            return name, start + words[count - 1].end
    return None
