"""A value and its unit as French writes them."""

import re
from decimal import Decimal

from babel.numbers import format_decimal

from aubebot.common.folding import fold
from aubebot.newsroom.quantities.unit_names import CURRENCIES

_CURRENCY_NOUNS = {symbol: noun for symbol, noun, _ in CURRENCIES.values() if symbol}


def in_french(value: Decimal, unit: str = "", low: Decimal | None = None) -> tuple[str, str]:
    """("3,5", "milliards d’euros"). With `low`, a range or a change: ("de 10 à 15", "%")."""
    values = [value] if low is None else [low, value]
    for power, word in ((9, "milliard"), (6, "million")):
        short = [one.scaleb(-power) for one in values]
        if all(abs(one) >= 1 and one == round(one, 3) for one in short):
            values, unit = short, f"{word}{'s' * (abs(short[-1]) >= 2)}{_of(unit)}"
            break
    written = [format_decimal(one, locale="fr", decimal_quantization=False) for one in values]
    text = written[0] if low is None else "de {} à {}".format(*written)
    return text.replace("\u202f", " "), unit


def _of(unit: str) -> str:
    if not unit:
        return ""
    first, *rest = re.split(r"(?=[ /])", unit, maxsplit=1)
    if first in _CURRENCY_NOUNS:
        unit = _CURRENCY_NOUNS[first] + "".join(rest).replace("/", " par ", 1)
    return f" d’{unit}" if fold(unit[0]) in "aeiouh" and len(first) != 2 else f" de {unit}"
