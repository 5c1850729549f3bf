"""A page as a reader meets it: runs of text, each inside one block element."""

import re
from dataclasses import dataclass

from lxml import etree
from lxml.html import HtmlElement


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_INLINE = word_set(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label link mark "
    "meta nobr picture q rb ruby s samp small source span strike strong sub sup time tt u var wbr"
)
_UNSEEN = word_set("head script style template svg iframe select textarea rt rp")
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")


@dataclass(slots=True, repr=False, eq=False)
class Block:
    element: HtmlElement
    text: str
    linked: int  # how many of its characters are in links

    @property
    def size(self) -> int:
        """Its length, where a Chinese, Japanese or Korean character counts as three letters."""
        return len(self.text) * (3 if "\u2e80" <= self.text[len(self.text) // 2] < "\ud7b0" else 1)

    @property
    def is_mostly_link(self) -> bool:
        return self.linked >= len(self.text) * 0.6

    @property
    def is_prose(self) -> bool:
        """Long enough to be a sentence, and not mostly a link."""
        return self.size - self.linked >= 50 and not self.is_mostly_link


def blocks_of(root: HtmlElement, end_at_br: bool = False) -> list[Block]:
    """In reading order, in one pass. Whitespace is collapsed, and empty runs are left out."""
    blocks: list[Block] = []
    owners, run, linked, links_open = [root], [], 0, 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        if tag in _UNSEEN:
            if starts:
                walk.skip_subtree()
                continue
        elif tag == "a":
            links_open += 1 if starts else -1
        elif tag == "br" and not end_at_br:
            run.append(" ")
        elif element is root or not (tag in _INLINE or ("-" in tag and owners[-1].tag == "p")):
            if run and (text := " ".join("".join(run).split())):
                blocks.append(Block(owners[-1], text, min(linked, len(text))))
            run, linked = [], 0
            if starts:
                owners.append(element)
            else:
                owners.pop()
        if piece := element.text if starts else element.tail:
            run.append(piece)
            linked += len(" ".join(piece.split())) if links_open else 0
    return blocks


def spans_of(blocks: list[Block]) -> dict[HtmlElement, tuple[int, int]]:
    """The slice of `blocks` that each element holds. Parents come before their children."""

    def first_blocks(numbers: range) -> dict[HtmlElement, int]:
        found: dict[HtmlElement, int] = {}
        for number in numbers:
            element, new = blocks[number].element, []
            while element is not None and element not in found:
                new.append(element)
                element = element.getparent()
            found.update(dict.fromkeys(reversed(new), number))
        return found

    starts, lasts = first_blocks(range(len(blocks))), first_blocks(range(len(blocks))[::-1])
    return {element: (start, lasts[element] + 1) for element, start in starts.items()}


def names_of(element: HtmlElement) -> str:
    """Its class and id."""
    return f"{element.get('class', '')} {element.get('id', '')}"


def is_inside(element: HtmlElement, box: HtmlElement) -> bool:
    return element is box or box in element.iterancestors()


def is_hidden(element: HtmlElement) -> bool:
    style = element.get("style")
    return element.get("hidden") is not None or bool(style and _HIDING_STYLE.search(style))
