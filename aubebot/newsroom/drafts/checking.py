"""Hold a text against its story's sources: no copy, no image, every link."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from aubebot.common import limits
from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import link_key
from aubebot.newsroom.drafts import markup
from aubebot.newsroom.drafts.copying import Wording
from aubebot.newsroom.drafts.markup import Span
from aubebot.newsroom.drafts.numbers import Number, numbers_in
from aubebot.newsroom.drafts.units import COUNTED, SMALL_NUMBERS
from aubebot.newsroom.stories.listing import Story
from aubebot.newsroom.stories.publishers import Item, publisher_of
from aubebot.newsroom.words import placed_words, plain_words
from aubebot.reading.links import clean_link

QUOTE_WORDS = 25
TEXT_CHARS = 200_000
_QUOTE_MARKS = "\"'«»“”„‘’‹›.,!?…) \u00a0\u202f"
_ENTITY = re.compile(r"&#?\w+;")
_LIST_NUMBER = re.compile(r"(?m)^\W*[0-9]{1,3}[.)\]]|\[\^?[0-9]{1,3}\]")


@dataclass(frozen=True)
class Finding:
    kind: str  # sentence, run, quotation, image, link or number
    message: str
    passage: str = ""  # from the text
    line: int | None = None
    original: str = ""  # from the source
    item: Item | None = None

    @property
    def fails(self) -> bool:
        """Otherwise it is a warning."""
        return self.kind != "number"


def passes(findings: Sequence[Finding]) -> bool:
    return not any(finding.fails for finding in findings)


def check(
    text: str, story: Story, own_site: str | None = None, quote_words: int = QUOTE_WORDS
) -> list[Finding]:
    """Failures first, then warnings. Images may come from `own_site`, an address of the paper."""
    if len(text) > TEXT_CHARS:
        raise AubeBotError(f"The text is longer than {TEXT_CHARS:,} characters.")
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), re.sub(r"\r\n?", "\n", text))
    links = defaultdict(list)
    for address, span in markup.addresses(text):
        links[_key(address)].append(span)
    prose = markup.prose(text)
    credits = [span for item in story.items for span in _credits(prose, item, links)]
    prose = markup.blanked(prose, credits)
    quotations = markup.quotations(text, prose)
    found = [
        *_copies(text, Wording(prose, quotations, quote_words), story),
        *_long_quotations(text, prose, quotations, quote_words),
        *_images(text, story, own_site),
    ]
    found.sort(key=lambda finding: finding.line or 0)
    for key, item in {_key(item.url): item for item in reversed(story.items) if item.url}.items():
        if key not in links:
            found.append(
                Finding("link", "A source's link is missing", "", None, item.url or "", item)
            )
    return found + list(_unsourced_numbers(text, prose, story))


def _key(address: str) -> str:
    return link_key(clean_link(address, "https://") or address).rstrip(".,;:!?'*/")


def _at(text: str, span: Span) -> tuple[str, int]:
    return " ".join(text[span[0] : span[1]].split()), text.count("\n", 0, span[0]) + 1


def _credits(prose: str, item: Item, links: dict[str, list[Span]]) -> Iterator[Span]:
    """Where the item's title stands with its link, which is credit and not copying."""
    title = plain_words(html.unescape(item.title))
    if not title or not item.url:
        return
    reach = 2 * len(item.title) + 300
    for link_start, link_end in links.get(_key(item.url), ())[:20]:
        first = max(0, link_start - reach)
        words = placed_words(prose[first : link_end + reach])
        plain = [word.plain for word in words]
        near = []
        for place in range(len(words)):
            if plain[place] == title[0] and plain[place : place + len(title)] == title:
                start, end = first + words[place].start, first + words[place + len(title) - 1].end
                between = prose[end:link_start] + prose[link_end:start]
                line = prose[prose.rfind("\n", 0, start) + 1 : start]
                in_prose = line.startswith("# ") or len(plain_words(line)) > 8
                breaks = between.count("\n")
                if len(plain_words(between)) <= 14 and breaks <= (0 if in_prose else 4):
                    near.append((len(between), start, end))
        if near:
            _, start, end = min(near)
            # With its outer quotation marks, which would otherwise pair with someone else's.
            while start and prose[start - 1] in _QUOTE_MARKS:
                start -= 1
            while end < len(prose) and prose[end] in _QUOTE_MARKS:
                end += 1
            yield start, end


def _copies(text: str, indexed: Wording, story: Story) -> Iterator[Finding]:
    copies = [
        (copy, item)
        for item in story.items
        for source, cut_short in (
            (item.title, False),
            (item.body or "", False),
            (item.summary, len(item.summary) >= limits.SUMMARY_CHARS - 1),
        )
        for copy in indexed.copies_from(source, cut_short)
    ]
    shown_to = 0
    for copy, item in sorted(copies, key=lambda pair: (pair[0].span[0], -pair[0].words)):
        if copy.span[1] > shown_to:  # several sources can hold one passage
            shown_to = copy.span[1]
            kind, message = "run", f"{copy.words} words follow a source's"
            if copy.whole_sentence:
                kind, message = "sentence", "A source's sentence is reused"
            yield Finding(kind, message, *_at(text, copy.span), copy.original, item)


def _long_quotations(text: str, prose: str, spans: Sequence[Span], most: int) -> Iterator[Finding]:
    for start, end in spans:
        if (count := len(plain_words(prose[start:end]))) > most:
            message = f"A quotation of {count} words is over the limit of {most}"
            yield Finding("quotation", message, *_at(text, (start, end)))


def _images(text: str, story: Story, own_site: str | None) -> Iterator[Finding]:
    publishers = {item.publisher: item for item in story.items}
    articles = {_key(item.url) for item in story.items if item.url}
    for address, span, embedded in markup.remote_images(text):
        link = clean_link(address, "https://")
        publisher = publisher_of(link) if link else ""
        if not embedded and _key(address) in articles:
            continue  # an entry that links to a picture is still owed its link
        if item := publishers.get(publisher):
            yield Finding("image", "A source's image is used", *_at(text, span), item=item)
        elif not own_site or publisher != publisher_of(own_site):
            # Publishers serve their pictures from other domains, so no address proves innocence.
            message = "An image from another site may be a source's: use a file of your own"
            yield Finding("image", message, *_at(text, span))


def _unsourced_numbers(text: str, prose: str, story: Story) -> Iterator[Finding]:
    prose = markup.blanked(prose, (match.span() for match in _LIST_NUMBER.finditer(prose)))
    doubtful = list({(n.amount, _kind(n)): n for n in numbers_in(prose, "fr")}.values())
    for item in story.items:
        if not doubtful:
            return
        source = "\n".join([item.title, item.summary, item.body or "", item.source or ""])
        given = {(number.amount, _kind(number)) for number in numbers_in(source, item.language)}
        spelled = SMALL_NUMBERS.keys() & plain_words(source)
        given |= {(Decimal(SMALL_NUMBERS[word]), "any") for word in spelled}
        dates = (item.date, item.date.astimezone(), item.published_at or item.date)
        calendar = {0} | {part for date in dates for part in date.timetuple()[:6]}
        # What is counted changes its name in translation, so only measures must keep their unit.
        amounts = {amount for amount, _ in given}
        doubtful = [
            number
            for number in doubtful
            if (number.amount, _kind(number)) not in given
            and (number.value, "any") not in given
            and (_kind(number) not in ("any", *COUNTED) or number.amount not in amounts)
            and (number.unit or number.value not in calendar)
        ]
    names = {name for item in story.items for name in (item.publisher, item.source) if name}
    named = [m.span() for name in names for m in re.finditer(re.escape(name), prose)]
    for number in doubtful:
        if not any(start <= number.start < end for start, end in named):
            passage, line = _at(text, (number.start, number.end))
            yield Finding("number", f"No source gives {passage}", passage, line)


def _kind(number: Number) -> str:
    unit = number.unit
    return unit.kind if unit and unit.known else "any"
