"""A paywall that the page does not declare: the right words, in a place where a wall can stand."""

import re
from functools import cached_property
from itertools import islice

from lxml.html import HtmlElement

from aubebot.reading.blocks import Block, is_hidden, is_inside, names_of
from aubebot.reading.walls import wall_wording as says
from aubebot.reading.walls.column import main_column
from aubebot.reading.walls.locked_box import LOCK_NAME, breaks_off, locked_box_signal

_WALL_NAME = re.compile(r"(?i)pay[-_]?(?:wall|barrier|gate)")
_POP_UP_NAME = re.compile(
    r"(?i)modal|pop-?(?:up|in)|tooltip|dropdown|lightbox|(?:^| )(?:hidden|d-none)(?: |$)"
    r"|(?:log|sign)-?in[-_]*(?:overlay|dialog|layer)"
)
_LAYER = re.compile(r"(?i)overlay|layer|position: ?fixed")
_MARGIN_NAME = re.compile(
    r"(?i)(?:^| )(?:related|recommend|sidebar|comments?|menu|(?:site-)?footer)(?:[-_ ]|$)"
)
_OFFER = re.compile(r"(?i)[/.](?:abo(?!u|r)|subscri|suscri|assin|offres?\b|login)|\d ?€")
_QUOTATION = re.compile(r"""["“„«»‘]|(?:^| )'""")
_SENTENCE_END = re.compile(r"[.!?] ")

# Sizes in characters.
_PARAGRAPH = 80
_WALL_LINE = 350  # a longer run of text is prose
_BOX = 1000
_STUMP = 500  # what is left of an article that was cut
# These keep the largest page cheap. A wall comes early.
_MOST_BLOCKS, _MOST_CANDIDATES = 5000, 100


def wall_box_signal(blocks: list[Block]) -> str | None:
    """In our own words, because nothing of a paid page is stored."""
    layout = _Layout(blocks[:_MOST_BLOCKS])
    lines = ((n, b.text.lower()) for n, b in enumerate(layout.blocks) if len(b.text) <= _WALL_LINE)
    candidates = ((number, line) for number, line in lines if says.ANY_OF_IT.search(line))
    for number, line in islice(candidates, _MOST_CANDIDATES):
        if layout.can_hold_wall(blocks[number]) and (signal := _signal(layout, number, line)):
            return signal
    if layout.stops_at_slot():
        return "the text stops at an empty paywall slot"
    return locked_box_signal(layout.blocks, layout.can_hold_wall, _is_teaser)


def _signal(layout: "_Layout", number: int, line: str) -> str | None:
    block = layout.blocks[number]
    if says.BADGE.fullmatch(line) and not block.linked and layout.is_by_headline(number):
        return "a subscribers-only badge stands by the headline"
    if _is_said(says.IS_RESERVED, block) and not _is_teaser(block):
        return "a box says that the article is for subscribers"
    if _is_said(says.IS_CUT_OFF, block):
        return "a box says that the rest cannot be read"
    asks_to_pay = _is_said(says.PAY_TO_READ_ON, block) or _box_asks_to_pay(layout, number, line)
    if asks_to_pay and not _is_teaser(block):
        return "a box asks to subscribe to read on"
    return None


def _box_asks_to_pay(layout: "_Layout", number: int, line: str) -> bool:
    """One line is about reading on, and another about paying."""
    block = layout.blocks[number]
    # A bare "continue reading" link belongs to a teaser.
    if block.linked > len(line) / 2 or not _is_said(says.READ_ON, block):
        return False
    box, is_named = layout.box_around(number)
    if any(_is_said(says.ALREADY_PAYING, other) for other in box):
        return True
    is_offer = is_named or line.endswith("?") or says.TO_READ_ON.search(line)
    return bool(is_offer) and any(_is_said(says.PAY, other) for other in box)


def _is_said(wording: re.Pattern[str], block: Block) -> bool:
    """Said to the reader about this article: not quoted, reported, or about some other service."""
    line = block.text.lower()
    found = wording.search(line)
    if not found or _QUOTATION.search(line, 0, found.end()):
        return False
    before, after = line[: found.end()], line[found.end() :]
    sentence = _SENTENCE_END.split(before)[-1] + _SENTENCE_END.split(after)[0]
    lead_in = _SENTENCE_END.split(line[: found.start() + 2])[-1].split()
    is_reported = block.element.tag == "p" and len(lead_in) > 2 and not says.YOU.search(line)
    return not (is_reported or says.SOMETHING_ELSE.search(sentence))


def _is_teaser(block: Block) -> bool:
    """Whether the block labels a link to some other article."""
    for box in _and_above(block.element)[:5]:
        is_small = len(list(islice(box.iter(), 60))) < 60 and len(box.text_content().split()) < 80
        if not is_small or any(h1.find(".//a") is None for h1 in box.iter("h1")):
            break
        for link in box.iter("a"):
            words = " ".join(link.text_content().lower().split())
            is_offer = says.PAY.search(words) or says.ALREADY_PAYING.search(words)
            is_offer = is_offer or _OFFER.search(f"{link.get('href')} {words}")
            is_heading = link.xpath("ancestor::h2|ancestor::h3|ancestor::h4|.//h2|.//h3|.//h4")
            if (is_heading or len(words) > 30) and not is_offer:
                return True
        if _WALL_NAME.search(names_of(box)):
            break
    return False


class _Layout:
    """Where a block stands in its page."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self._pop_ups: dict[HtmlElement, bool] = {}

    def can_hold_wall(self, block: Block) -> bool:
        """Not in the menus, the comments or a pop-up that every page of the site carries."""
        in_frame = False
        for element in _and_above(block.element):
            tag, names = element.tag, names_of(element)
            if element in self._around_article or tag == "body":
                return not in_frame or any(box.tag == "article" for box in _and_above(element))
            if tag in ("nav", "blockquote", "pre") or is_hidden(element):
                return False
            if _is_pop_up(element) and not self._may_be_wall(element):
                return False
            if not (_WALL_NAME.search(names) or (tag == "aside" and LOCK_NAME.search(names))):
                if _MARGIN_NAME.search(names):
                    return False
                in_frame |= tag in ("header", "footer", "aside")
        return False

    def _may_be_wall(self, pop_up: HtmlElement) -> bool:
        """Over a stump. A brief is as short, so a mere login needs the text to break off."""
        if not self._is_stump:
            return False
        if pop_up not in self._pop_ups:
            words = " ".join(islice(pop_up.itertext(), 200)).lower()
            text = [b for b in self._paragraphs if not is_inside(b.element, pop_up)]
            is_paid = says.FOR_SUBSCRIBERS.search(words) or says.IS_CUT_OFF.search(words)
            # A login form offers a subscription on every page.
            is_offer = _WALL_NAME.search(names_of(pop_up)) or not _has_password(pop_up)
            is_paid = is_paid or (says.PAY.search(words) if is_offer else None)
            self._pop_ups[pop_up] = bool(is_paid) or not text or breaks_off(text[-1])
        return self._pop_ups[pop_up]

    def is_by_headline(self, number: int) -> bool:
        near = self.blocks[max(0, number - 3) : number + 5]
        has_headline = any(block.element.tag == "h1" and not block.linked for block in near)
        return has_headline and not _is_teaser(self.blocks[number])

    def box_around(self, number: int) -> tuple[list[Block], bool]:
        """The lines of the widest short box around a block, and whether it is named a wall."""
        near = self.blocks[max(0, number - 40) : number + 40]
        lines, is_named = [self.blocks[number]], False
        for box in _and_above(self.blocks[number].element)[:8]:
            wider = [block for block in near if is_inside(block.element, box)]
            if box.tag == "body" or sum(len(block.text) for block in wider) > _BOX:
                break
            lines, is_named = wider, is_named or bool(_WALL_NAME.search(names_of(box)))
        return lines, is_named

    def stops_at_slot(self) -> bool:
        """Whether an opening paragraph or two end where a script would draw the wall."""
        if not (self._is_stump and 1 <= len(self._paragraphs) <= 2):
            return False
        slot = self._paragraphs[-1].element.getnext()
        is_empty = slot is not None and not len(slot) and not (slot.text or "").strip()
        return is_empty and bool(_WALL_NAME.search(names_of(slot))) and not is_hidden(slot)

    @cached_property
    def _around_article(self) -> set[HtmlElement]:
        """What holds the headline or the text, whatever it is named."""
        headline = [block for block in self.blocks if block.element.tag == "h1"][:1]
        column = main_column(self._paragraphs, least_share=0.5)
        landmarks = headline + (column[:1] if len(column) > 2 else [])
        return {box for block in landmarks for box in block.element.iterancestors()}

    @cached_property
    def _paragraphs(self) -> list[Block]:
        paragraphs = (block for block in self.blocks if block.element.tag == "p")
        return [block for block in paragraphs if len(block.text) - block.linked >= _PARAGRAPH]

    @cached_property
    def _is_stump(self) -> bool:
        prose = sum(len(block.text) for block in self.blocks if block.is_prose)
        return sum(len(block.text) for block in self._paragraphs) < _STUMP and prose < _STUMP * 4


def _is_pop_up(element: HtmlElement) -> bool:
    is_dialog = "dialog" in (element.tag, element.get("role")) or element.get("aria-modal")
    names = names_of(element)
    floats = _LAYER.search(f"{names} {element.get('style', '')}") and not _WALL_NAME.search(names)
    return bool(is_dialog or _POP_UP_NAME.search(names) or (floats and _has_password(element)))


def _has_password(box: HtmlElement) -> bool:
    return box.find(".//input[@type='password']") is not None


def _and_above(element: HtmlElement) -> list[HtmlElement]:
    return [element, *element.iterancestors()]
