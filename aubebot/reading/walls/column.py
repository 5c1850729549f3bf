"""An article's column: the run of like paragraphs that a page is built around."""

from collections import Counter
from collections.abc import Hashable

from lxml.html import HtmlElement

from aubebot.reading.blocks import Block, word_set

_TEXT_TAGS = word_set("p ul ol li dl dt dd blockquote pre br h2 h3 h4 h5 h6")


def _kind_of(block: Block) -> Hashable:
    """What an article's paragraphs share, even when advertisements split them into boxes."""
    box = _box_of(block)
    classes: list[str] = box.get("class", "").split()
    return classes[0] if classes else box


def _box_of(block: Block) -> HtmlElement:
    box = block.element
    for _ in range(8):  # lists nested any deeper would only cost time
        if box.tag not in _TEXT_TAGS:
            break
        box = box.getparent()
    return box


def main_column(prose: list[Block], least_share: float) -> list[Block]:
    """The paragraphs of the kind that has the most text, if it has that share of it."""
    kinds = list(map(_kind_of, prose))
    sizes: Counter[Hashable] = Counter()
    for block, kind in zip(prose, kinds, strict=True):
        sizes[kind] += len(block.text)
    main = [kind for kind, size in sizes.most_common(1) if size > sizes.total() * least_share]
    return [block for block, kind in zip(prose, kinds, strict=True) if kind in main]
