"""The symbols and names of units and currencies. The names come from CLDR, through Babel."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from babel import numbers, units

from aubebot.newsroom.words import plain_words

LANGUAGES = ("en", "fr", "de", "es", "pt", "it", "cs", "pl")
Words = tuple[str, ...]

PREFIXES = {
    "n": "nano",
    "µ": "micro",
    "m": "milli",
    "c": "centi",
    "k": "kilo",
    "M": "mega",
    "G": "giga",
    "T": "tera",
    "P": "peta",
    "E": "exa",
}
_LARGE = "kMGTPE"


class Root(NamedTuple):
    """A unit without its prefix."""

    pint: str  # its name in Pint, which knows its size and what it measures
    symbols: str  # French's own comes first
    prefixes: str = ""  # those in use: with all of them, "Et", "no" and "pm" would be units
    cldr: str = ""
    in_words: bool = False  # French writes it out: "3 tonnes", but "3 W"
    other_names: str = ""  # that CLDR lacks


ROOTS = [
    Root("percent", "%", "", "concentr-percent", other_names="per cent, pourcent, pct, proc"),
    Root("meter", "m", "nµmck", "length-meter", other_names="metre, metres, metern"),
    Root("inch", "", "", "length-inch", True),
    Root("foot", "ft", "", "length-foot", True),
    Root("mile", "mi", "", "length-mile", True),
    Root("light_year", "", "", "length-light-year", True),
    Root("hectare", "ha", "", "area-hectare"),
    Root("acre", "", "", "area-acre", True),
    Root("liter", "L l", "mc", "volume-liter", True, "litre, litres, litern"),
    Root("gallon", "", "", "volume-gallon", True),
    Root("gram", "g", "µmk", "mass-gram"),
    Root("pound", "lb lbs"),
    Root("tonne", "t", "kMG", "mass-tonne", True, "ton, tons, tonne, tonnes, toneladas"),
    Root("second", "s sec", "nµm", "duration-second", True),
    Root("minute", "min mins", "", "duration-minute", True),
    Root("hour", "h hr hrs", "", "duration-hour", True),
    Root("day", "", "", "duration-day", True, "tagen"),
    Root("week", "", "", "duration-week", True),
    Root("month", "", "", "duration-month", True, "monaten"),
    Root("year", "yr", "", "duration-year", True, "annee, annees, jahren, annum"),
    Root("mile_per_hour", "mph"),
    Root("kilometer_per_hour", "km/h kph kmh"),
    Root("watt", "W", "µm" + _LARGE, "power-watt"),
    Root("watt", "Wc Wp", _LARGE, other_names="watts crete, watt peak"),
    Root("watt", "We", "MG"),
    Root("watt", "Wth", "kMG"),
    Root("horsepower", "ch hp", other_names="horsepower"),
    Root(
        "watt_hour",
        "Wh",
        "m" + _LARGE,
        other_names="""watt hour, watt hours, watthours, wattheure, wattheures, watt heure,
            watts heure, watt heures, watts heures, wattstunde, wattstunden, vatios hora,
            vatio hora, watts hora, watt hora, wattora, watthodin, watthodina, watthodinu,
            watogodzin""",
    ),
    Root("joule", "J", _LARGE, "energy-joule"),
    Root("electron_volt", "eV", _LARGE, "energy-electronvolt"),
    Root("volt", "V", "mk", "electric-volt"),
    Root("ampere", "A", "mk", "electric-ampere", other_names="amp, amps"),
    Root("ampere_hour", "Ah", "m", other_names="amp hours, ampere hours, amperes heures"),
    Root("hertz", "Hz", _LARGE, "frequency-hertz"),
    Root("revolutions_per_minute", "tr/min rpm RPM", other_names="tours par minute"),
    Root("newton", "N", "k", other_names="newton, newtons"),
    Root("joule", "Nm", other_names="newton metres, newton meters"),
    Root("lumen", "lm", other_names="lumen, lumens"),
    Root("pascal", "Pa", "kMG"),
    Root("bar", "bar bars"),
    Root("decibel", "dB", other_names="decibel, decibels"),
    Root("nit", "nits"),
    Root("ppm", "ppm"),
    Root("degC", "°C ºC ℃", "", "temperature-celsius", other_names="celsius, degrees c"),
    Root("degF", "°F ºF ℉", "", "temperature-fahrenheit", other_names="fahrenheit, degrees f"),
    Root("kelvin", "", "", "temperature-kelvin", True, "degrees kelvin"),
    Root("byte", "o B", _LARGE, "digital-byte"),
    Root("bit", "bit b bits", _LARGE, "digital-bit"),
    Root("baud", "bit/s bps", _LARGE),
    Root("flops", "flops FLOPS Flops FLOP/s", _LARGE, other_names="flop, flops"),
    Root("tops", "TOPS"),
    Root("pixel", "px", "M", other_names="pixel, pixels"),
    Root("fps", "images/s fps FPS", other_names="frames per second, images par seconde"),
]

# By ISO code: the French symbol, the words after "millions de", and the signs that others write.
CURRENCIES = {
    "EUR": ("€", "euros", "€"),
    "USD": ("$", "dollars", "$ US$ $US"),
    "GBP": ("£", "livres", "£"),
    "BRL": ("R$", "R$", "R$"),
    "CZK": ("Kč", "Kč", "Kč"),
    "PLN": ("zł", "zł", "zł"),
    "CHF": ("CHF", "CHF", ""),
    "CAD": ("", "", "C$ CA$ Can$ $CA"),
    "AUD": ("", "", "A$ AU$ $AU"),
    "NZD": ("", "", "NZ$"),
    "HKD": ("", "", "HK$"),
    "SGD": ("", "", "S$"),
    "TWD": ("", "", "NT$"),
    "MXN": ("", "", "MX$"),
    "INR": ("", "", "₹ Rs"),
    "KRW": ("", "", "₩"),
    "CNY": ("yuans", "yuans", "CN¥ RMB"),
    "JPY": ("yens", "yens", "JP¥"),
    **dict.fromkeys(("SEK", "NOK", "DKK"), ("", "", "")),
}
_SHORT_CURRENCY_NAMES = {
    "USD": "dollar, dollars, dolar, dolares, dollari, dolaru, dolarow, us dollar, us dollars",
    "GBP": "livres sterling, pounds sterling, pfund",
    "BRL": "reais",
    "CZK": "korun",
    "PLN": "zlotych, zlotys",
    "CHF": "franken",
    "CNY": "yuan, yuans",
    "JPY": "yen, yens",
    "KRW": "won, wons",
}


@cache
def measure_names(language: str) -> dict[Words, tuple[str, Root]]:
    """Each name of a measure in that language, with its prefix's symbol and its root."""
    names = {}
    for root in ROOTS:
        own = _forms(root.cldr, language) if root.cldr else ()
        for first, *others in (*own, *_listed(root.other_names)):
            names[first, *others] = "", root
            for prefix in root.prefixes:
                for spelling in {PREFIXES[prefix], PREFIXES[prefix].replace("kilo", "quilo")}:
                    names[spelling + first, *others] = prefix, root
    names["kilos",] = names["kilo",] = measure_symbols()["kg"]
    return names


@cache
def measure_symbols() -> dict[str, tuple[str, Root]]:
    symbols = {
        written + symbol: (prefix, root)
        for root in ROOTS
        for symbol in root.symbols.split()
        for prefix in ("", *root.prefixes)
        for written in {"k": "kK", "µ": "µμ"}.get(prefix, [prefix])
    }
    # Alone, these are words, or something else: "7B" is seven billion, "Wi-Fi 6 A".
    for symbol in ("o", "b", "B", "bit", "bits", "A", "We", "Kt", "Km"):
        del symbols[symbol]
    return symbols | {"Km": symbols["km"], "MP": symbols["Mpx"]}


@cache
def currency_names(language: str) -> dict[Words, str]:
    names = {w: code for code, text in _SHORT_CURRENCY_NAMES.items() for w in _listed(text)}
    for code in CURRENCIES:
        for count in (1, 2, 5):
            names[tuple(plain_words(numbers.get_currency_name(code, count, language)))] = code
    return names


CURRENCY_SIGNS = {
    sign: code for code, (_, _, signs) in CURRENCIES.items() for sign in (code, *signs.split())
}


def _forms(unit: str, language: str) -> Iterator[Words]:
    for count in (1, 2, 5):  # Czech and Polish have a plural for few and another for many
        yield tuple(plain_words(re.sub(r"\d", "", units.format_unit(count, unit, locale=language))))


def _listed(names: str) -> list[Words]:
    return [words for name in names.split(",") if (words := tuple(plain_words(name)))]
