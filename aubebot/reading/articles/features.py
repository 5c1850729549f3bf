"""What is known of each block of a page, as the numbers that the model reads."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from aubebot.reading.articles import hints
from aubebot.reading.blocks import Block, spans_of

Column = np.ndarray[Any, Any]  # one number for each block

TAGS = {"p": 0, "li": 1, "td": 2, "th": 2, "div": 3, "h4": 4, "h3": 5, "h2": 5, "h1": 6}


def features(blocks: list[Block], titles: list[str], opinions: dict[str, str]) -> dict[str, Column]:
    """`opinions` are the letters of other accounts of the article, by name."""
    lines = [_of_line(block, titles, opinions) for block in blocks]
    found = dict(zip(lines[0], np.array([[*line.values()] for line in lines]).T, strict=True))
    for name in opinions:
        if not found[name].any():
            found[name] += 0.5  # an opinion that fits no block says nothing against any
    sizes, is_prose = found["size"], (found["size"] > 50) * (1 - found["linked"])
    prose = _running_share(sizes * is_prose)
    headline = np.argmax(found["title"] + 2 * (found["tag"] == TAGS["h1"]) * (1 + found["title"]))
    found["prose since headline"] = prose[:-1] - prose[headline]
    boxes, named = _boxes_around(blocks)
    for kind, (start, end) in zip(hints.KINDS, named, strict=True):
        found[f"prose in {kind}"] = np.where(end, prose[end] - prose[start], 2)
        if kind == "article":
            found["in another article"] = (end > 0) & ((headline < start) | (end <= headline))
    for level, (start, end) in enumerate(boxes):
        found[f"blocks in box {level}"] = end - start
        found[f"link opens box {level}"] = (found["linked"] * sizes)[start]
        found[f"headline in box {level}"] = (start <= headline) & (headline < end)
    numbers: dict[object, int] = {}
    styles = np.array([numbers.setdefault(_style(block), len(numbers)) for block in blocks])
    for name, values in (("prose", is_prose), ("links", found["linked"])):
        found |= {f"{name} {key}": value for key, value in _spread(values, sizes, styles, boxes)}
    return found


def _spread(values: Column, sizes: Column, styles: Column, boxes: Column) -> Iterator[Any]:
    """How much of a quality lies next to each block, in its boxes, and in blocks of its style."""
    amounts = values * sizes
    share, size = _running_share(amounts), _running_share(sizes)
    padded, alike = np.pad(values, 2), np.bincount(styles, amounts)
    for step in range(5):
        yield f"at {step - 2:+}", padded[step : step + len(values)]
    yield "before", share[:-1]
    yield "after", 1 - share[1:]
    yield "in style", alike[styles] / (amounts.sum() + 1)
    yield "in style, to the best", alike[styles] / (alike.max() + 1)
    yield "in style, density", (alike / np.bincount(styles, sizes))[styles]
    for level, (start, end) in enumerate(boxes):
        held = share[end] - share[start]
        yield f"in box {level}", held
        density = held * amounts.sum() / ((size[end] - size[start]) * sizes.sum())
        yield f"in box {level}, density", density


def _of_line(block: Block, titles: list[str], opinions: dict[str, str]) -> dict[str, float]:
    text, short = block.text, block.text if len(block.text) < 300 else ""
    points_away = bool(hints.SEE_ALSO.match(short))
    is_sentence = block.element.tag == "p" and text.endswith(".") and not points_away
    key = hints.letters(text[:80]) or text
    return {name: key in opinion for name, opinion in opinions.items()} | {
        # A page's title often adds the site's name to the headline.
        "title": any(len(text) * 2 > len(title) and text.casefold() in title for title in titles),
        "size": block.size,
        "linked": block.linked / len(text) * (0.25 if is_sentence else 1),
        "tag": TAGS.get(block.element.tag, TAGS["div"]),
        "named": bool(block.element.get("class")),
        "italic": any(
            len(part.text or "") > len(text) / 2 for part in block.element.iterchildren("em", "i")
        ),
        "sentence": bool(hints.SENTENCE_END.search(text[-4:])),
        "commas": text.count(", "),
        "quotes": any(mark in text for mark in '"“„«'),
        "digits": len(re.findall(r"\d", text[:100])) / len(text[:100]),
        "address": "@" in text or "http" in text or "www." in text,
        "see also": points_away,
        "promotes": len(short) > 15 and bool(hints.PROMOTION.search(short)),
    }


def _style(block: Block) -> object:
    """What an article's paragraphs share, even when advertisements split them into boxes."""
    element, parent = block.element, block.element.getparent()
    box = None if parent is None else parent.get("class") or (parent.tag, parent.getparent())
    return element.tag, element.get("class"), box


def _boxes_around(blocks: list[Block]) -> tuple[Column, Column]:
    """For each block, the spans of four ever wider boxes, and of the nearest box of each kind."""
    wider: dict[object, Any] = {None: ((0, len(blocks)),) * 4}
    named: dict[object, Any] = {None: dict.fromkeys(hints.KINDS, (0, 0))}
    for element, span in spans_of(blocks).items():
        above = wider[element.getparent()]
        is_new = span != above[0] and span[1] - span[0] > 1
        wider[element] = (span, *above[:3]) if is_new else above
        named[element] = named[element.getparent()] | dict.fromkeys(hints.kinds_of(element), span)
    spans = np.array([(*wider[b.element], *named[b.element].values()) for b in blocks])
    return spans[:, :4].transpose(1, 2, 0), spans[:, 4:].transpose(1, 2, 0)


def _running_share(amounts: Column) -> Column:
    return np.asarray(np.append(0, amounts).cumsum() / (amounts.sum() + 1))
