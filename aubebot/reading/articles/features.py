"""What the model is told of a page: each block's shape and words, and the blocks around it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from aubebot.reading.articles import hints
from aubebot.reading.blocks import Block, spans_of

Array = Any  # numpy's, or torch's in training

_WORD = re.compile(r"[^\W\d]+|[^\w\s]")
_INTRODUCED = re.compile(r"[^:]{2,25}: ")


@dataclass(slots=True)
class Features:
    numbers: Array  # a row for each block
    second_opinion: Array  # the `verdicts`, which are 0 until it is asked for
    words: list[list[str]]  # of each block
    weights: Array  # how much each block counts among others
    order: Array  # the blocks in reading order, and then again by style
    groups: Array  # for each block, the spans of `order` that hold its surroundings
    names: list[tuple[str, ...]]  # of each element
    spans: Array  # the blocks of each element
    outside: Array  # for each element, the share of the prose and of the headline not in it
    lineage: Array  # each block's element, its parent and its grandparent


def features(blocks: list[Block], titles: list[str], opinions: list[str]) -> Features:
    """`opinions` are the letters of other accounts of the article."""
    copies = Counter(block.text for block in blocks)
    shapes = np.array([(*_shape(b, titles, opinions), copies[b.text] > 1) for b in blocks], "f4")
    size, linked, is_prose, is_title = shapes.T[:4].copy()
    shapes[:, 0] = np.log(size) / 2 - 2
    is_h1 = np.array([block.element.tag == "h1" for block in blocks])
    headline = int(np.argmax(is_title + 2 * is_h1 * (1 + is_title)))
    spans, place = spans_of(blocks), np.arange(len(blocks))
    order, groups = _groups(blocks, spans, headline)
    amounts = np.column_stack([size * is_prose, size * linked, size, place == headline])
    prose, links, total, has_headline = sums(amounts[order], groups).T
    all_prose, count = amounts[:, 0].sum() + 1, (groups[..., 1] - groups[..., 0]).T
    count = count.clip(max=200)  # the model has met few pages with more
    around = (prose / all_prose, links / (total + 1), has_headline, np.log1p(count) / 3)
    number = {None: 0} | {element: n for n, element in enumerate(spans)}
    parent = np.array([number[element.getparent()] for element in spans])
    own, limits = np.array([number[block.element] for block in blocks]), np.array([*spans.values()])
    return Features(
        numbers=np.vstack([shapes.T, place > headline, *around]).T.astype("f4"),
        second_opinion=np.zeros(len(blocks), "f4"),
        words=[_words(block) for block in blocks],
        weights=size.clip(20, 400) ** 0.7 / 30,
        order=order,
        groups=groups,
        names=[hints.words_of(element) for element in spans],
        spans=limits,
        outside=(1 - sums(amounts, limits)[:, [0, 3]] / (all_prose, 1)).astype("f4"),
        lineage=np.column_stack([own, parent[own], parent[parent[own]]]),
    )


def verdicts(opinion: str, blocks: list[Block]) -> Array:
    """1 for each block that `opinion` holds, -1 for the others, and 0 where it cannot tell."""
    is_held = np.array([hints.letters(block.text[:80]) in opinion for block in blocks], "f4")
    can_tell = [bool(opinion) and block.size > 25 for block in blocks]  # a short line fits anywhere
    return (2 * is_held - 1) * can_tell


def sums(rows: Array, spans: Array, library: Any = np) -> Array:
    """The sum of each span of rows, in the same time however long the spans are."""
    running = library.concatenate([library.zeros_like(rows[:1]), rows.cumsum(0)])
    return running[spans[..., 1]] - running[spans[..., 0]]


def _shape(block: Block, titles: list[str], opinions: list[str]) -> tuple[float, ...]:
    text, linked = block.text, block.linked / len(block.text)
    key = hints.letters(text[:80]) if len(text) > 20 else ""
    return (
        block.size,
        linked,
        block.is_prose,
        hints.is_title(text, titles),
        *(len(key) > 15 and key in opinion for opinion in opinions),
        bool(hints.SENTENCE_END.search(text[-4:])),
        len(re.findall(r"\d", text[:100])) / len(text[:100]) * 2,
        text.isupper(),
        linked > 0.5 and bool(_INTRODUCED.match(text)),
        len(text) < 300 and bool(hints.SEE_ALSO.match(text)),
        linked < 1 and hints.is_promotion(text),
    )


def _words(block: Block) -> list[str]:
    """Its first words, its last mark, the tag before it and the tags that hold most of it."""
    text, before = block.text, block.element.getprevious()
    words = _WORD.findall(text[:120].lower())
    children = list(islice(block.element, 3))  # a slice would count them all, for every line
    tags = [f"<holds {e.tag}>" for e in children if len(e.text or "") * 2 > len(text)]
    tags += [f"<has {e.tag}>" for e in children]
    tags.append("<first>" if before is None else f"<after {before.tag}>")
    end = "<open end>" if text[-1].isalnum() else f"<ends {text[-1]}>"
    return [*dict.fromkeys([*words, *(f"^{word}" for word in words[:1]), *tags, end])]


def _groups(blocks: list[Block], spans: dict[Any, Any], headline: int) -> tuple[Array, Array]:
    """A block's four nearest boxes, its <article>, its neighbours, and the blocks of its style."""
    count, place = len(blocks), np.arange(len(blocks))
    boxes: dict[Any, Any] = {None: ((0, count),) * 5}
    for element, span in spans.items():
        *wider, article = boxes[element.getparent()]
        if span != wider[0] and span[1] - span[0] > 1:
            wider = [span, *wider[:3]]
        boxes[element] = (*wider, span if element.tag in ("article", "main") else article)
    steps = [(-count, 0), (-4, 0), (-1, 0), (1, 2), (1, 5), (1, count)]
    neighbours = (place[:, None, None] + steps).clip(0, count)
    to_headline = np.column_stack([place.clip(max=headline), place.clip(min=headline)])
    known: dict[object, int] = {}
    styles = np.array([known.setdefault(_style(block), len(known)) for block in blocks])
    alike = count + np.sort(styles).searchsorted(styles[:, None] + (0, 1))
    own = np.array([boxes[block.element] for block in blocks])
    groups = [own, neighbours, to_headline[:, None], alike[:, None]]
    return np.append(place, styles.argsort(kind="stable")), np.hstack(groups)


def _style(block: Block) -> object:
    """What an article's paragraphs share, even when advertisements split them into boxes."""
    element, parent = block.element, block.element.getparent()
    box = None if parent is None else parent.get("class") or (parent.tag, parent.getparent())
    return element.tag, element.get("class"), box
