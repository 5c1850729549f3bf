"""Which sources a text cites, and which it must."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from aubebot.common.language import _
from aubebot.common.url_keys import link_key
from aubebot.newsroom.drafts import markup
from aubebot.newsroom.drafts.findings import Finding, at
from aubebot.newsroom.drafts.markup import Span
from aubebot.newsroom.drafts.material import Material, is_erased
from aubebot.newsroom.stories.publishers import Item
from aubebot.newsroom.words import placed_words, plain_words
from aubebot.reading.links import clean_link

_QUOTE_MARKS = "\"'«»“”„‘’‹›.,!?…) \u00a0\u202f"
_SOURCES_HEADING = re.compile(r"(?im)^\W*sources?[^\w\n]*$")


def key_of(address: str) -> str:
    return link_key(clean_link(address, "https://") or address).rstrip(".,;:!?'*/")


def keys_of(item: Item) -> set[str]:
    return {key_of(url) for url in (item.address, item.url) if url}


class Links:
    """The addresses in a text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._places: dict[str, list[Span]] = defaultdict(list)
        for address, span in markup.addresses(text):
            self._places[key_of(address)].append(span)

    def to(self, item: Item) -> list[Span]:
        return sorted(span for key in keys_of(item) for span in self._places.get(key, ()))

    def cites(self, item: Item) -> bool:
        """An item that has no address is cited by its title."""
        if item.address:
            return bool(self.to(item))
        return " ".join(plain_words(item.title)) in " ".join(plain_words(self._text))

    def by_hand(self, prose: str, items: Sequence[Item]) -> list[Span]:
        """The lines of the source list that link to something which the robot did not collect."""
        heading = _SOURCES_HEADING.search(prose)
        collected = {key for item in items for key in keys_of(item)}
        lines = []
        for key, places in self._places.items():
            for start, end in places:
                if heading and start > heading.end() and key not in collected:
                    line_end = f"{prose}\n".index("\n", end)
                    lines.append((prose.rfind("\n", 0, start) + 1, line_end))
        return lines


def linked_items(text: str, items: Sequence[Item]) -> list[Item]:
    return list(filter(Links(markup.unescaped(text)).cites, items))


def credits(prose: str, item: Item, links: Links) -> Iterator[Span]:
    """Where the item's title stands with its link, which is credit and not copying."""
    title = plain_words(markup.shown(html.unescape(item.title)))
    if not title:
        return
    reach = 2 * len(item.title) + 300
    if not item.address and (heading := _SOURCES_HEADING.search(prose)):
        for entry in re.compile(".+").finditer(prose, heading.end()):
            if plain_words(entry[0])[: len(title)] == title:
                yield entry.span()
    for link_start, link_end in links.to(item)[:20]:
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
            start, end = min(near)[1:]
            # With its outer quotation marks, which would otherwise pair with someone else's.
            while start and prose[start - 1] in _QUOTE_MARKS:
                start -= 1
            while end < len(prose) and prose[end] in _QUOTE_MARKS:
                end += 1
            yield start, end


def missing(message: str, item: Item, passage: str = "", line: int | None = None) -> Finding:
    return Finding("link", message, passage, line, item.address or item.title, item)


def faults(text: str, links: Links, material: Material, by_hand: bool) -> Iterator[Finding]:
    """Of the sources as a whole. Quotations and numbers ask for their own."""
    usable = {key for item in material.usable for key in keys_of(item)}
    for item in material.items:
        places = links.to(item)
        if not places or usable & keys_of(item):
            continue
        if is_erased(item):
            message = _("This article was taken down: remove its link")
            yield Finding("erased", message, *at(text, places[0]), item=item)
        else:
            message = _("This article's publisher is excluded")
            yield Finding("excluded", message, *at(text, places[0]), item=item)
    for item in material.usable:
        if item.id in material.sent_to_model and not links.cites(item):
            yield missing(_("The model wrote from this source: cite it"), item)
    if material.usable and not any(map(links.cites, material.usable)):
        yield missing(_("A source's link is missing: cite at least one"), material.usable[0])
    elif not material.usable and not by_hand:
        yield Finding("link", _("This story has no source left: add a citation by hand"))
