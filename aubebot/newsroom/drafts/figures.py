"""A story's key figure: the quantity that most of its publishers put forward."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.quantities.french import in_french
from aubebot.newsroom.quantities.numbers import Number, numbers_in
from aubebot.newsroom.quantities.units import DURATION, Unit
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import plain_words

_BODY_CHARS = 4000  # a key figure comes early
_BEFORE_TYPED = re.compile(r"(?i)((de|entre) )?[\W\d]*((à|et) )?")  # the start of a range
_DIGITS = re.compile(r"\d\S*( \d\S*)*")


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str
    items: list[Item]  # those that give it
    low: Decimal | None = field(default=None, kw_only=True)  # where a range or a change began
    # The parts of a typed figure that says more than its value and unit, such as "×3" or "1/3".
    as_typed: tuple[str, str] | None = field(default=None, kw_only=True)

    @property
    def parts(self) -> tuple[str, str]:
        """The number and the unit, in French."""
        return self.as_typed or in_french(self.value, self.unit, self.low)

    @property
    def text(self) -> str:
        return " ".join(self.parts).strip()


@dataclass(frozen=True)
class KeyFigure(Figure):
    disagreements: list[Figure]  # what the others give in its place


@dataclass(frozen=True)
class _Mention:
    item: Item
    number: Number
    kind: str
    known: bool
    prominence: float
    context: frozenset[str]
    outranked: bool  # the item's headline or summary gives another amount of this kind


def key_figure(items: Sequence[Item]) -> KeyFigure | None:
    """None unless a figure stands out: better no picture than one of a passing detail."""
    mentions = [mention for item in items for mention in _mentions(item)]
    ranked = [same for same in _ranked(mentions) if _stands_out(same)]
    return _key_figure(ranked[0], mentions) if ranked else None


def candidates(items: Sequence[Item], most: int = 8) -> list[KeyFigure]:
    """The figures that an editor may choose from, best first."""
    mentions = [mention for item in items for mention in _mentions(item)]
    ranked = sorted(_ranked(mentions), key=_stands_out, reverse=True)
    return [_key_figure(same, mentions) for same in ranked[:most]]


def typed(text: str) -> KeyFigure | None:
    """The figure that an editor wrote, shown as they wrote it. It begins with a number."""
    text = " ".join(text.replace("'", "’").split())
    found = [number for number in numbers_in(text, "fr") if not number.begins_range]
    if not found or not _BEFORE_TYPED.fullmatch(text[: found[0].start]):
        return None
    number = found[0]
    unit = number.unit.after(number.value) if number.unit else ""
    rest = re.sub(r"^ (de |d['’])", " ", text[number.end :]) if not unit else text[number.end :]
    value = -number.value if not unit and text.startswith(("-", "−")) else number.value
    figure = KeyFigure(value, (unit + rest).strip(), [], [], low=number.low)
    if figure.text == text:
        return figure
    digits = _DIGITS.search(text, number.start)
    end = digits.end() if digits else len(text)
    return replace(figure, as_typed=(text[:end], text[end:].strip()))


def _ranked(mentions: Sequence[_Mention]) -> list[list[_Mention]]:
    in_headlines: dict[str, set[str]] = defaultdict(set)
    for mention in mentions:
        if mention.prominence == 1:
            in_headlines[mention.kind].add(mention.item.publisher)
    # Headlines that disagree on a figure still agree that it is the one that matters.
    return sorted(
        _by_amount([mention for mention in mentions if not mention.outranked]),
        key=lambda same: (
            any(mention.prominence == 1 for mention in same) and not _is_weak(same[0]),
            _support(same) + len(in_headlines[same[0].kind]) / 2,
        ),
        reverse=True,
    )


def _is_weak(mention: _Mention) -> bool:
    return mention.kind == DURATION or (not mention.known and mention.number.value < 10)


def _stands_out(same: Sequence[_Mention]) -> bool:
    return not _is_weak(same[0]) or any(mention.prominence == 1 for mention in same)


def _key_figure(same: Sequence[_Mention], mentions: Sequence[_Mention]) -> KeyFigure:
    key = _figure(same)
    rivals = sorted(_by_amount(_rivals(same, mentions)), key=_support, reverse=True)
    return KeyFigure(key.value, key.unit, key.items, list(map(_figure, rivals)), low=key.low)


def _mentions(item: Item) -> list[_Mention]:
    """The feed's wording is kept up to date and the page's is not, so a corrected headline wins."""
    found: list[_Mention] = []
    texts = ((item.title, 1), (item.summary, 0.6), ((item.body or "")[:_BODY_CHARS], 0.4))
    for text, prominence in texts:
        given = {
            (mention.kind, mention.number.amount) for mention in found if not mention.outranked
        }
        kinds = {kind for kind, _ in given}
        for number, unit, context in _quantities(text, item.language):
            outranked = unit.kind in kinds and (unit.kind, number.amount) not in given
            found.append(
                _Mention(item, number, unit.kind, unit.known, prominence, context, outranked)
            )
    return found


@lru_cache(maxsize=1000)  # each save of a draft asks again
def _quantities(text: str, language: str | None) -> list[tuple[Number, Unit, frozenset[str]]]:
    """Each with the stems of the words around it."""
    found = []
    for number in numbers_in(text, language):
        if number.unit and not number.begins_range:
            around = plain_words(text[max(0, number.start - 60) : number.end + 60])
            context = frozenset(w[:5] for w in around if w.isalpha() and w not in COMMON)
            found.append((number, number.unit, context))
    return found


def _by_amount(mentions: Sequence[_Mention]) -> list[list[_Mention]]:
    groups = defaultdict(list)
    for mention in mentions:
        # A range is not the same figure as its upper end.
        groups[mention.kind, mention.number.amount, mention.number.low].append(mention)
    return list(groups.values())


def _support(same: Sequence[_Mention]) -> float:
    weights: dict[str, float] = defaultdict(float)
    for mention in same:
        weight = (1 + mention.prominence) * (0.1 if mention.item.copy_of else 1)
        weights[mention.item.publisher] = max(weights[mention.item.publisher], weight)
    first = same[0]
    return sum(weights.values()) * (0.5 if _is_weak(first) else 1 if first.known else 0.9)


def _rivals(best: Sequence[_Mention], mentions: Sequence[_Mention]) -> list[_Mention]:
    """From each item without the figure, the quantity of the same kind likeliest to replace it."""
    agreeing = {mention.item.id for mention in best}
    kinds = {mention.kind for mention in best}
    context = frozenset[str]().union(*(mention.context for mention in best))
    # What a source gives beside the key figure is another fact, not another version of it.
    beside = {(m.kind, m.number.amount) for m in mentions if m.item.id in agreeing}
    by_item = defaultdict(list)
    for mention in mentions:
        if mention.kind in kinds and mention.item.id not in agreeing and not mention.outranked:
            other_fact = (mention.kind, mention.number.amount) in beside
            low, high = sorted((abs(mention.number.amount), abs(best[0].number.amount)))
            comparable = high <= 3 * low or len(mention.context & context) >= 3
            if mention.prominence == 1 or (comparable and not other_fact):
                by_item[mention.item.id].append(mention)
    return [
        max(given, key=lambda mention: len(mention.context & context) + 2 * mention.prominence)
        for given in by_item.values()
    ]


def _figure(same: Sequence[_Mention]) -> Figure:
    number = max(same, key=lambda m: (m.item.language == "fr", m.prominence)).number
    assert number.unit
    items = list({mention.item.id: mention.item for mention in same}.values())
    return Figure(number.value, number.unit.after(number.value), items, low=number.low)
