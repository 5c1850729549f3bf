"""The numbers in a text, with their units: "1,2 GW", "€3.5bn", "de 10 à 15 %"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from aubebot.common.folding import fold
from aubebot.newsroom.quantities import labels
from aubebot.newsroom.quantities.nouns import noun_at
from aubebot.newsroom.quantities.unit_names import CURRENCY_SIGNS, LANGUAGES
from aubebot.newsroom.quantities.units import Unit, unit_at
from aubebot.newsroom.words import plain_words

SMALL_NUMBERS = {
    word: value
    for words in (
        "deux trois quatre cinq six sept huit neuf dix onze douze",
        "two three four five six seven eight nine ten eleven twelve",
        "zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
        "dos tres cuatro cinco seis siete ocho nueve diez once doce",
        "dois três quatro cinco seis sete oito nove dez onze doze",
    )
    for value, word in enumerate(plain_words(words), 2)
}
_POWERS = {
    word: power
    for power, words in {
        3: "mille thousand mil tausend tisic tisice tis tis. tys tys. tysiecy tysiace mila",
        5: "lakh",
        6: """million millions millionen mio mio. mn mln mln. mil. milhao milhoes millon millones
              milion milionu miliony milionow miliona milione milioni""",
        7: "crore",
        9: """milliard milliards milliarde milliarden mrd mrd. mld mld. md mds bn bln bilhao bilhoes
              miliarda miliardy miliard miliardow miliardo miliardi bi""",
        12: """trillion trillions tn trn trilhao trilhoes billion billions billionen billon billones
               bilion bilionu biliony""",
    }.items()
    for word in words.split()
}
_ENGLISH_POWERS = _POWERS | {"billion": 9, "billions": 9, "mil": 6}
_LETTER_POWERS = {"k": 3, "m": 6, "b": 9, "g": 9, "t": 12}

_SIGNS = "|".join(map(re.escape, sorted(CURRENCY_SIGNS, key=len, reverse=True)))
_NUMBER = re.compile(
    # Any letters before a $ belong to it, so that one we do not know is not taken for the US's.
    rf"(?P<currency>(?<![\w$])(?:{_SIGNS}|[A-Z]{{1,3}}\$|¥))?(?(currency)\s?|(?<![\w.,]))"
    r"(?P<minus>(?<![^\s(])[-−])?"
    r"(?P<digits>[0-9]{1,3}(?:[ \u00a0\u202f\u2009'’][0-9]{3}(?![0-9])){1,5}(?:[.,][0-9]{1,9})?"
    r"|[0-9]{1,18}(?:[.,][0-9]{1,9}){0,5})"
)
_IN_WORDS = re.compile(r"(?<![\w-])(\w{2,7}) (?=[mbMB]il)")
_NEXT_WORD = re.compile(r"[\s-]?((?i:mrd|mio|mil|mld|mln|tis|tys)\.(?=\s)|[^\W\d_]+)")
_LETTER = re.compile(r"(\s?)([kKmMbBGT])(?![^\W\d_]|[\d²³/])")
_OF = re.compile(r"(?i)\+?(?: (?:de|of|di)(?= )| d['’])?")
_METRES = re.compile(r"(?i)[ -](tall|high|long|deep|wide|above|below|under\w*|away|range|tower)\b")
_TO = re.compile(r"(?i)\s?[-–]\s?| (to|à|a|bis|až|do|auf|na) ")
_AND = re.compile(r"(?i) (and|et|und|y|e) ")
_BETWEEN = re.compile(r"(?i)\b(between|entre|zwischen|tra) $")
_FROM = re.compile(r"(?i)\b(from|de|von|od|z|ze|da) $")


@dataclass(frozen=True)
class Number:
    value: Decimal
    unit: Unit | None  # None for a date, a rank, a model's number, or a unit that we cannot read
    start: int
    end: int
    low: Decimal | None = None  # it ends a range or a change, which began there
    begins_range: bool = False

    @property
    def amount(self) -> Decimal:
        """In the base unit of its kind, so that 1.2 GW equals 1,200 MW."""
        return Decimal(f"{self.value * self.unit.size:.10g}") if self.unit else self.value


def numbers_in(text: str, language: str | None) -> Iterator[Number]:
    spoken = language if language in LANGUAGES else "en"
    for match in _IN_WORDS.finditer(text):  # "deux millions de tonnes"
        word = fold(match[1])
        small = SMALL_NUMBERS.get(word, 1 if word in ("un", "one", "eine") else None)
        power, end = _power_word(text, match.end(1), spoken)
        if small and power and not labels.continues_a_number(text, match.start(), end):
            unit, end = _unit_after(text, end, spoken, None)
            yield Number(Decimal(small).scaleb(power), unit, match.start(), end)
    found: list[Number] = []
    last_power = 0
    for match in _NUMBER.finditer(text):
        if (written := _value(match["digits"], language)) is None:
            continue
        power, end = _power(text, match, spoken)
        unit, end = _unit_after(text, end, spoken, match["currency"], bool(power))
        is_inside_unit = found and match.start() < found[-1].end  # "kWh/100 km"
        number = Number(
            written.scaleb(power) * (-1 if match["minus"] else 1), unit, match.start(), end
        )
        if found and (joined := _range(text, found[-1], number, power * (not last_power), spoken)):
            found[-1], number = joined
        elif is_inside_unit or labels.is_label(text, match, unit, bool(power), spoken):
            number = Number(
                written.scaleb(power), None, match.start(), end if power else match.end()
            )
        found.append(number)
        last_power = power
    yield from found


def _range(
    text: str, first: Number, last: Number, shared_power: int, language: str
) -> tuple[Number, Number] | None:
    """The two ends of "10 to 15%", "de 10 à 15 millions d’euros" or "$10-15m", if they are that."""
    before, between = text[max(0, first.start - 12) : first.start], text[first.end : last.start]
    joined = _TO.fullmatch(between) or (_AND.fullmatch(between) and _BETWEEN.search(before))
    unit = last.unit or (first.unit if first.unit and not text[first.start].isdigit() else None)
    if not joined or not unit or (first.unit and first.unit.name != unit.name):
        return None
    if labels.begins_no_range(text, first.start, first.end, language):
        return None
    is_bare = first.unit is None or not text[first.start].isdigit()
    low = first.value.scaleb(shared_power if is_bare and first.value < 1000 else 0)
    if low > last.value and first.value.scaleb(0) != low and not _FROM.search(before):
        low = first.value  # "500 to 2 million"
    if low >= last.value and not _FROM.search(before):
        return None
    return (
        replace(first, value=low, unit=unit, begins_range=True),
        replace(last, unit=unit, low=low),
    )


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


def _power(text: str, number: re.Match[str], language: str) -> tuple[int, int]:
    """The power of ten that follows the digits, in a word or a letter, and where it ends."""
    letter = _LETTER.match(text, number.end())
    if not letter:
        return _power_word(text, number.end(), language)
    of = _OF.match(text, letter.end())
    assert of
    if number["currency"] or re.match(r"\s?[€$£]", text[letter.end() : letter.end() + 2]):
        is_power = True
    elif letter[2] in "GT" or number["digits"] + letter[2] in ("2K", "4K", "5K", "8K", "3M"):
        is_power = False  # networks, screens and a company
    elif letter[2] == "m":  # "40m users" in English, but "a 40m tower"
        is_power = language == "en" and not letter[1] and not _METRES.match(text, letter.end())
    else:
        is_power = not letter[1] or bool(noun_at(text, of.end(), language))
    return (_LETTER_POWERS[letter[2].lower()], letter.end()) if is_power else (0, number.end())


def _power_word(text: str, start: int, language: str) -> tuple[int, int]:
    powers, power = _ENGLISH_POWERS if language == "en" else _POWERS, 0
    while (word := _NEXT_WORD.match(text, start)) and fold(word[1]) in powers:
        power, start = power + powers[fold(word[1])], word.end()
        if power >= 6:  # only "mil millones" goes on
            break
    return power, start


def _unit_after(
    text: str, start: int, language: str, currency: str | None, multiplied: bool = True
) -> tuple[Unit | None, int]:
    of = _OF.match(text, start)
    assert of
    after = of.end() if multiplied and not currency else start + text.startswith("+", start)
    if text[after - 1 : after] in ("'", "’"):  # "d’euros": the unit is read as if after a space
        text, after = f"{text[: after - 1]} {text[after:]}", after - 1
    return unit_at(text, after, language, currency) or (None, start)
