"""Each number in a text should come from a source that the text cites."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from aubebot.common.language import _
from aubebot.newsroom.drafts import markup
from aubebot.newsroom.drafts.citing import missing
from aubebot.newsroom.drafts.findings import Finding, at
from aubebot.newsroom.quantities.numbers import SMALL_NUMBERS, Number, numbers_in
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import plain_words

_LIST_NUMBER = re.compile(r"(?m)^\W*[0-9]{1,3}[.)\]]|\[\^?[0-9]{1,3}\]")


def unsourced(
    text: str, prose: str, sources: Sequence[Item], cited: Sequence[Item], language: str
) -> Iterator[Finding]:
    """`sources` has the cited ones first."""
    names = {name for i in sources for name in (i.publisher, i.publisher_name, i.source) if name}
    named = [m.span() for name in names for m in re.finditer(re.escape(name), prose)]
    prose = markup.blanked(prose, (match.span() for match in _LIST_NUMBER.finditer(prose)))
    numbers = [
        number
        for number in numbers_in(prose, language)
        if not any(start <= number.start < end for start, end in named)
    ]
    doubtful = list({(number.amount, _kind(number)): number for number in numbers}.values())
    for item in sources:
        if not doubtful:
            return
        given = _given_by(item, doubtful)
        doubtful = [number for number in doubtful if number not in given]
        for number in given:
            if number.unit and item not in cited:
                message = _("This source gives the figure: cite it")
                yield missing(message, item, *at(text, (number.start, number.end)))
    for number in doubtful:
        passage, line = at(text, (number.start, number.end))
        yield Finding("number", _("No source gives %(number)s", number=passage), passage, line)


def repeats(prose: str, figure: str) -> bool:
    """Whether a text has the amount of a figure that is written in French."""
    amounts = {number.amount for number in numbers_in(figure, "fr")}
    return any(number.amount in amounts for number in numbers_in(prose, "fr"))


def _given_by(item: Item, numbers: Sequence[Number]) -> list[Number]:
    lead, page = f"{item.title}\n{item.summary}\n{item.source or ''}", item.body or ""
    found = list(numbers_in(lead, item.language))
    # A page is read once, so it may still give the measure that its feed has since corrected.
    is_stale = item.updated_at and item.text_status == "page"
    corrected = set(map(_kind, found)) - {"any"} if is_stale else set()
    found += [n for n in numbers_in(page, item.language) if _kind(n) not in corrected]
    given = {(number.amount, _kind(number)) for number in found}
    # Where no unit could be read, the number may have any.
    bare = {number.value for number in found if not number.unit}
    spelled = SMALL_NUMBERS.keys() & plain_words(f"{lead}\n{page}")
    bare |= {Decimal(SMALL_NUMBERS[word]) for word in spelled}
    published = item.published_at or item.date
    dates = (item.date, item.date.astimezone(), published, item.published_on or published)
    calendar = {0} | {part for date in dates for part in date.timetuple()[:6]}
    # What is counted changes its name in translation, so only measures must keep their unit.
    amounts = {amount for amount, kind in given}
    return [
        number
        for number in numbers
        if (number.amount, _kind(number)) in given
        or number.value in bare
        or (_kind(number) == "any" and number.amount in amounts)
        or (not number.unit and number.value in calendar)
    ]


def _kind(number: Number) -> str:
    unit = number.unit
    return unit.kind if unit and unit.known else "any"
