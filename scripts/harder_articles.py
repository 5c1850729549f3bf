"""Harder versions of a labelled page, as a few hundred pages show too little of what sites do."""

from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from aubebot.reading.articles.hints import KINDS
from aubebot.reading.blocks import blocks_of, spans_of

# Sites give most names of clutter to the box around an article too, but not these.
SURE_NAMES = f"{KINDS['thread']} {KINDS['consent']}".split()
WRAPPER_NAMES = [n for n in " ".join(KINDS.values()).split() if n not in SURE_NAMES and n[0] != "<"]


@dataclass
class Spares:
    """Boxes of real pages, to put in others. A list a page, so that none crowds out the rest."""

    within: list = field(default_factory=list)  # clutter that interrupts a text
    after: list = field(default_factory=list)  # clutter with prose, below a text
    texts: list = field(default_factory=list)

    def take_from(self, blocks, labels):
        text, spans = np.flatnonzero(labels == 1), spans_of(blocks)
        within, after = [], []
        for box, (start, end) in spans.items():
            if labels[start:end].any() or not labels[slice(*spans[box.getparent()])].any():
                continue
            if text[0] < start < text[-1]:
                within.append(box)
            elif start > text[-1] and any(block.is_prose for block in blocks[start:end]):
                after.append(box)
        self.within += [within] if within else []
        self.after += [after] if after else []
        box = _middle(blocks, labels).getparent()
        self.texts += [[box]] if box is not None and box.find(".//h1") is None else []


def harder(blocks, labels, spares, chance):
    """The new blocks and their labels. It changes the tree that `blocks` are in."""

    def one_of(pages):
        return deepcopy(chance.choice(chance.choice(pages)))

    if chance.random() < 0.2:
        _split_into_boxes(_middle(blocks, labels).getparent(), chance)
    wrappers = [*_middle(blocks, labels).iterancestors()][:5] or [_middle(blocks, labels)]
    if chance.random() < 0.2:
        wrapper = chance.choice(wrappers)
        wrapper.set("class", f"{wrapper.get('class', '')} {chance.choice(WRAPPER_NAMES)}")
    if chance.random() < 0.4:
        for _ in range(chance.randint(1, 4)):
            place = blocks[chance.choice(np.flatnonzero(labels == 1))].element
            blocks, labels = _with_box(blocks, labels, place, one_of(spares.within))
    if chance.random() < 0.3:
        blocks, labels = _with_box(blocks, labels, chance.choice(wrappers), one_of(spares.after))
    if chance.random() < 0.15:  # only its name tells this box from an article
        box = wrappers[0].makeelement("div", {"class": chance.choice(SURE_NAMES)})
        box.append(one_of(spares.texts))
        box[0].attrib.clear()
        blocks, labels = _with_box(blocks, labels, chance.choice(wrappers), box)
    kept = _remaining(blocks, labels, chance)
    return [blocks[n] for n in np.flatnonzero(kept)], labels[kept]


def _middle(blocks, labels):
    """The element in the middle of the text."""
    text = np.flatnonzero(labels == 1)
    return blocks[text[len(text) // 2]].element


def _split_into_boxes(parent, chance):
    """As page builders do: each few paragraphs get wrappers of their own."""
    if parent is None:
        return
    names = ["", *parent.getroottree().xpath("//div/@class")[:200]]
    styles = [chance.choices(names, k=chance.randint(1, 3)) for _ in range(chance.randint(1, 3))]
    children = list(parent)
    while children:
        box, count = parent, chance.randint(1, 6)
        for name in chance.choice(styles):
            box.append(box.makeelement("div", {"class": name}))
            box = box[-1]
        box.extend(children[:count])
        del children[:count]


def _with_box(blocks, labels, place, box):
    """With `box`, which holds no article text, after the element `place`."""
    if place.getparent() is None:
        return blocks, labels
    end = spans_of(blocks)[place][1]
    box.tail = None
    place.addnext(box)
    added = blocks_of(box, end_at_br=True)[:60]
    return blocks[:end] + added + blocks[end:], np.insert(labels, end, [0] * len(added))


def _remaining(blocks, labels, chance):
    text, boxes = np.flatnonzero(labels == 1), list(spans_of(blocks).values())
    kept = np.ones(len(blocks), bool)
    if chance.random() < 0.5:  # a brief among the same clutter
        kept[text[: chance.choice([1, 2, 2, 3, 3, 4, 5, 7])][-1] + 1 : text[-1] + 1] = False
    if chance.random() < 0.03:  # a page that scripts would draw
        kept[text[0] : text[-1] + 1] = False
    for start, end in chance.sample(boxes, len(boxes) // 6):
        kept[start:end] &= labels[start:end].max() == 1
    return kept
