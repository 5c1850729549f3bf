"""A story's key figure: the quantity that most of its publishers put forward."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.drafts.numbers import Number, in_french, numbers_in
from aubebot.newsroom.drafts.units import DURATIONS
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import plain_words

_BODY_CHARS = 4000  # a key figure comes early


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str
    items: list[Item]  # those that give it

    @property
    def text(self) -> str:
        return " ".join(in_french(self.value, self.unit)).strip()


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


def key_figure(items: Sequence[Item]) -> KeyFigure | None:
    mentions = [mention for item in items for mention in _mentions(item)]
    alike = _by_amount(mentions)
    if not alike:
        return None
    in_headlines: dict[str, set[str]] = defaultdict(set)
    for mention in mentions:
        if mention.prominence == 1:
            in_headlines[mention.kind].add(mention.item.publisher)
    # Headlines that disagree on a figure still agree that it is the one that matters.
    best = max(alike, key=lambda same: _support(same) + len(in_headlines[same[0].kind]) / 2)
    key = _figure(best)
    rivals = sorted(_by_amount(_rivals(best, mentions)), key=_support, reverse=True)
    return KeyFigure(key.value, key.unit, key.items, [_figure(same) for same in rivals])


def _mentions(item: Item) -> list[_Mention]:
    found = []
    texts = ((item.title, 1), (item.summary, 0.6), ((item.body or "")[:_BODY_CHARS], 0.4))
    for text, prominence in texts:
        for number in numbers_in(text, item.language):
            unit = number.unit
            if unit and (unit.known or _could_be_counted(unit.name, item.language)):
                around = plain_words(text[max(0, number.start - 60) : number.end + 60])
                context = frozenset(w[:5] for w in around if w.isalpha() and w not in COMMON)
                found.append(_Mention(item, number, unit.kind, unit.known, prominence, context))
    return found


def _could_be_counted(word: str, language: str | None) -> bool:
    """Where plurals show, "32 satellites" is a figure and "500 Internal" is not."""
    return language not in ("en", "es", "fr", "pt") or word[-1:] in ("", "s", "x")


def _by_amount(mentions: Sequence[_Mention]) -> list[list[_Mention]]:
    groups = defaultdict(list)
    for mention in mentions:
        amount = mention.number.amount
        # "12 000 panneaux" and "12,000 panels" are one figure; "3 ports" and "3 cranes" are not.
        translated = not mention.known and amount > 100
        groups["" if translated else mention.kind, amount].append(mention)
    return list(groups.values())


def _support(same: Sequence[_Mention]) -> float:
    weights: dict[str, float] = defaultdict(float)
    for mention in same:
        weight = (1 + mention.prominence) * (0.1 if mention.item.copy_of else 1)
        weights[mention.item.publisher] = max(weights[mention.item.publisher], weight)
    first = same[0]
    weak = first.kind in DURATIONS or (not first.known and first.number.value < 10)
    return sum(weights.values()) * (0.5 if weak else 1 if first.known else 0.9)


def _rivals(best: Sequence[_Mention], mentions: Sequence[_Mention]) -> list[_Mention]:
    """From each item without the figure, the quantity of the same kind likeliest to replace it."""
    agreeing = {mention.item.id for mention in best}
    kinds = {mention.kind for mention in best}
    context = frozenset[str]().union(*(mention.context for mention in best))
    # What a source gives beside the key figure is another fact, not another version of it.
    beside = {(m.kind, m.number.amount) for m in mentions if m.item.id in agreeing}
    candidates = defaultdict(list)
    for mention in mentions:
        if mention.kind in kinds and mention.item.id not in agreeing:
            other_fact = (mention.kind, mention.number.amount) in beside
            low, high = sorted((abs(mention.number.amount), abs(best[0].number.amount)))
            comparable = high <= 3 * low or len(mention.context & context) >= 3
            if mention.prominence == 1 or (comparable and not other_fact):
                candidates[mention.item.id].append(mention)
    return [
        max(given, key=lambda mention: len(mention.context & context) + 2 * mention.prominence)
        for given in candidates.values()
    ]


def _figure(same: Sequence[_Mention]) -> Figure:
    number = max(same, key=lambda m: (m.item.language == "fr", m.prominence)).number
    items = list({mention.item.id: mention.item for mention in same}.values())
    return Figure(number.value, number.unit.name if number.unit else "", items)
