"""An article's column: the run of like paragraphs that a page is built around."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import groupby, islice

from lxml.html import HtmlElement

from aubebot.reading.blocks import Block, blocks_of, is_inside, word_set

_TEXT_TAGS = word_set("p ul ol li dl dt dd blockquote pre br h2 h3 h4 h5 h6")
_BULK = 0.85  # the article's box holds at least this share of its prose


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


def sizes_by_element(blocks: Iterable[Block]) -> Counter[HtmlElement]:
    """How many characters of these blocks each element holds, at any depth."""
    sizes: Counter[HtmlElement] = Counter()
    by_parent: Counter[HtmlElement] = Counter()
    for block in blocks:
        sizes[block.element] += len(block.text)
        by_parent[block.element.getparent()] += len(block.text)
    for parent, size in by_parent.items():
        for ancestor in (parent, *parent.iterancestors()):
            sizes[ancestor] += size
    return sizes


def article_blocks(body: HtmlElement, prose: list[Block], found: list[Block]) -> list[Block]:
    """The text of the box that holds `found`, a first guess at the article's part of `prose`."""
    found = [block for block in found if block.element.tag != "pre"]  # code can outweigh its post
    column = _whole_column(prose, found)
    sizes = sizes_by_element(column or found)
    box = body
    while inner := [child for child in box if sizes[child] > sizes[body] * _BULK]:
        if inner[0].tag in _TEXT_TAGS:
            break
        box = inner[0]
    blocks = blocks_of(box, end_at_br=True)
    return _without_teasers(blocks, sizes) if column else blocks


def _whole_column(prose: list[Block], found: list[Block]) -> list[Block]:
    """A first guess often stops at the first advertisement."""
    column = main_column(found, least_share=0.6)
    if not column:
        return []
    first, known = _box_of(column[0]), set(column)
    region = next(first.iterancestors("article", "main"), None)

    def is_twin(box: HtmlElement) -> bool:
        if box is first or not box.get("class") or box.get("class") != first.get("class"):
            return box is first
        is_level = len(list(box.iterancestors())) == len(list(first.iterancestors()))
        return is_level and (region is None or is_inside(box, region))

    # The opening paragraphs often stand just outside the box that folds or fades the rest.
    above = list(islice(first.iterancestors(), 2))
    known.update(
        block
        for block in found
        if (box := _box_of(block)) in above
        and (box is block.element or (block.element.tag == "p" and not block.element.get("class")))
    )
    return [block for block in prose if block in known or is_twin(_box_of(block))]


def _without_teasers(blocks: list[Block], column: Counter[HtmlElement]) -> list[Block]:
    parts = [(part, list(run)) for part, run in groupby(blocks, lambda b: _part_of(b, column))]
    last = max((number for number, (part, _) in enumerate(parts) if column[part]), default=0)
    kept: list[Block] = []
    for number, (part, run) in enumerate(parts):
        if column[part] or not _is_teaser(part, run, is_at_end=number >= last):
            kept += run
    return kept


def _part_of(block: Block, column: Counter[HtmlElement]) -> HtmlElement:
    """The widest box around a block that has none of the column's paragraphs."""
    part = block.element
    while not column[part] and not column[part.getparent()]:
        part = part.getparent()
    return part


def _is_teaser(part: HtmlElement, blocks: list[Block], is_at_end: bool) -> bool:
    """A list of links at the end, or a box of linked headlines with a few words for each."""
    size, linked = sum(len(b.text) for b in blocks), sum(b.linked for b in blocks)
    if part.tag in ("ul", "ol"):
        return is_at_end and all(block.linked for block in blocks) and linked > size * 0.35
    if part.tag in _TEXT_TAGS or next(part.iter("blockquote", "pre", "table"), None) is not None:
        return False
    headlines = sum(block.linked > max(15, len(block.text) * 0.9) for block in blocks)
    return size < headlines * 350
