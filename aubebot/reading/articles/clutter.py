"""A page's blocks, without the boxes that are named as something other than its article."""

from collections import Counter
from copy import copy
from itertools import islice

from lxml.html import HtmlElement

from aubebot.reading.articles.hints import CLUTTER, LABEL, THREADS, kinds_of, letters
from aubebot.reading.blocks import Block, blocks_of, names_of, spans_of, word_set

_NEVER_TEXT = word_set("button input video audio object canvas")
_LEAST_RIVAL = 200  # a footer or a cookie notice weighs less, even on a page with nothing else


def text_blocks(page: HtmlElement) -> list[Block]:
    return [b for b in blocks_of(_tidied(page), end_at_br=True) if not LABEL.fullmatch(b.text)]


def without_clutter(blocks: list[Block], vouched_for: str) -> list[Block]:
    """Wrappers get names like `gallery` too, so a box that rivals the rest in prose is spared."""
    nearest: dict[HtmlElement, HtmlElement] = {None: None}
    for element in spans_of(blocks):
        kinds = kinds_of(element)
        is_named = kinds & CLUTTER and not kinds >= {"aside", "lead"}  # as a live page's summary
        nearest[element] = element if is_named else nearest[element.getparent()]
    prose: Counter[HtmlElement] = Counter()
    for block in blocks:
        if block.is_prose or block.element.tag == "h1":
            is_vouched_for = block.element.tag == "h1" or letters(block.text[:80]) in vouched_for
            prose[nearest[block.element]] += block.size * (3 if is_vouched_for else 1)
    alike = Counter(_style(box) for box in prose)
    weights = {box: size * _trust(box, nearest, alike) for box, size in prose.items()}
    captions = [box for box in weights if box is not None and kinds_of(box) == {"picture"}]
    if captions:  # together, they can be the text of a photo story
        together = sum(prose[box] for box in captions) * 0.2
        weights[captions[-1]] = max(weights[captions[-1]], together)
    least = max([_LEAST_RIVAL, *(weight * 0.4 for weight in weights.values())])
    rivals = [box for box, weight in weights.items() if weight > least and box is not None]
    wrappers = {None, *(outer for box in rivals for outer in box.iterancestors())}
    styles = set(map(_style, rivals))  # each paragraph may have a wrapper of its own
    return [b for b in blocks if (box := nearest[b.element]) in wrappers or _style(box) in styles]


def _style(box: HtmlElement) -> object:
    return None if box is None else (box.tag, box.get("class") or box.get("id"))


def _trust(
    box: HtmlElement, nearest: dict[HtmlElement, HtmlElement], alike: Counter[object]
) -> float:
    """Readers' comments, a cookie notice or a side bar can be longer than the article."""
    if box is None or box.find(".//h1") is not None:
        return 1
    outer, kinds = nearest[box.getparent()], kinds_of(box)
    is_nested = outer is not None and "comments" in kinds & kinds_of(outer)
    if (is_nested and alike[_style(box)] > 1) or THREADS.intersection(names_of(box).split()):
        return 0.02
    return 0.3 if is_nested or box.tag == "aside" or kinds & {"frame", "unseen"} else 1


def _tidied(page: HtmlElement) -> HtmlElement:
    body = copy(page.find("body"))
    body.attrib.clear()
    for element in list(body.iter("a", *_NEVER_TEXT)):
        if len(element) and _was_left_open(element):
            element.tag = "div"
        elif element.tag == "a" and _stays_on_page(element):
            element.tag = "span"
    for element in list(body.iter("span", *_NEVER_TEXT)):
        kinds = kinds_of(element)
        is_in_sentence = bool((element.tail or "").strip())
        if element.tag in _NEVER_TEXT or ("unseen" in kinds and not is_in_sentence):
            element.clear(keep_tail=True)  # removing it would take lxml quadratic time
            element.tag = "span"
        elif kinds & CLUTTER and not is_in_sentence:
            element.tag = "div"  # a block of its own, to be judged apart
    return body


def _was_left_open(element: HtmlElement) -> bool:
    """Whether it has swallowed the paragraphs after it."""
    parts = islice(element.iter("p", "br"), 9)
    return sum(len(part.text or part.tail or "") > 60 for part in parts) > 1


def _stays_on_page(link: HtmlElement) -> bool:
    """An anchor, or the heading of a live page's post. Neither marks a menu or a teaser."""
    address = link.get("href")
    return address is None or (address.startswith("#") and link.getparent().tag in ("h2", "h3"))
