"""A page cut into the blocks that could be part of its article."""

from copy import copy
from itertools import islice

from lxml.html import HtmlElement

from aubebot.reading.articles.hints import CLUTTER, LABEL, words_of
from aubebot.reading.blocks import Block, blocks_of, is_hidden, word_set

_NEVER_TEXT = word_set("button input video audio object canvas select svg template")


def text_blocks(page: HtmlElement) -> list[Block]:
    """Menus are half of a page's blocks, so only the ends of a long run of links are kept."""
    blocks = [b for b in blocks_of(_tidied(page), end_at_br=True) if not LABEL.fullmatch(b.text)]
    is_entry = [len(block.text) < 50 and len(block.text) - block.linked < 3 for block in blocks]
    return [b for n, b in enumerate(blocks) if n < 2 or not all(is_entry[n - 2 : n + 3])]


def _tidied(page: HtmlElement) -> HtmlElement:
    body = copy(page.find("body"))
    body.attrib.clear()
    for box in {paragraph.getparent() for paragraph in body.iter("p")}:
        if _is_folded(box):
            box.attrib.clear()
    for element in list(body.iter("a", *_NEVER_TEXT)):
        if _holds_paragraphs(element):
            element.tag = "hidden" if element.tag == "template" else "div"
        elif element.tag == "a" and _stays_on_page(element):
            element.tag = "span"
    for element in list(body.iter("span", *_NEVER_TEXT))[::-1]:  # the innermost first
        is_in_line = (element.tail or "").strip() or element.getparent().tag in ("code", "pre")
        names = () if is_in_line else words_of(element)
        if element.tag in _NEVER_TEXT or ("<unseen>" in names and not _holds_paragraphs(element)):
            element.clear(keep_tail=True)  # removing it would take lxml quadratic time
            element.tag = "span"
        elif CLUTTER.intersection(names):
            element.tag = "div"  # a block of its own, to be judged apart
    return body


def _is_folded(box: HtmlElement) -> bool:
    """Hidden paragraphs that go on from shown ones, as behind a "Read more" button."""
    if not is_hidden(box) or CLUTTER.intersection(words_of(box)) or not _holds_paragraphs(box):
        return False
    before = islice(box.itersiblings(preceding=True), 3)
    return any(len(p.text or "") > 60 for shown in before for p in islice(shown.iter("p"), 9))


def _holds_paragraphs(element: HtmlElement) -> bool:
    """Then it was left open, or a script will show it, and the model must judge it."""
    parts = islice(element.iter("p", "br"), 99) if len(element) else ()
    return sum(len(part.text or part.tail or "") > 60 for part in parts) > 1


def _stays_on_page(link: HtmlElement) -> bool:
    """An anchor, or the heading of a live page's post. Neither marks a menu or a teaser."""
    address = link.get("href")
    return address is None or (address.startswith("#") and link.getparent().tag in ("h2", "h3"))
