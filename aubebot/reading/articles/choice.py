"""Which blocks are the article's: the model's verdict, and trafilatura's where it is unsure."""

import numpy as np
from lxml.html import HtmlElement

from aubebot.reading.articles.cutting import text_blocks
from aubebot.reading.articles.features import Array, features
from aubebot.reading.articles.hints import CLUTTER, is_promotion, is_title, letters, words_of
from aubebot.reading.articles.model import log_odds
from aubebot.reading.blocks import Block, blocks_of, spans_of

_LIKELY = 0.4  # under a half, as a gap is worse than a stray line
_SURE = 0.88
_MOST_TAGS = 4000  # past this, trafilatura costs more than linear time


def choose(page: HtmlElement, titles: list[str], opinions: list[str]) -> list[Block]:
    blocks = text_blocks(page)
    if not blocks:
        return []
    odds = np.exp(log_odds(features(blocks, titles, opinions)))
    chances, sizes = odds / (1 + odds), np.array([block.size for block in blocks])
    kept = chances > _LIKELY
    # The constant makes a text of a few lines unsure, as it may be a stump.
    in_question = np.maximum(chances * (chances > 0.04), kept) @ sizes + 100
    if (chances * kept) @ sizes < _SURE * in_question and _suits_trafilatura(page):
        import trafilatura

        other = letters(trafilatura.extract(page, fast=True, include_comments=False) or "")
        is_taken = np.array([letters(block.text[:80]) in other for block in blocks])
        odds *= np.where(sizes > 25, np.where(is_taken, 12, 0.6), 1)  # a short line fits anywhere
        kept = odds / (1 + odds) > _LIKELY
        if not any(blocks[n].is_prose for n in np.flatnonzero(kept)):
            kept |= is_taken & (sizes > 25) & _could_be_text(blocks)
    chosen = [blocks[n] for n in np.flatnonzero(kept) if not is_title(blocks[n].text, titles)]
    while chosen and is_promotion(chosen[-1].text):
        chosen.pop()
    return _without_copies(chosen)


def _suits_trafilatura(page: HtmlElement) -> bool:
    return bool(page.xpath("count(//*)") < _MOST_TAGS)


def _could_be_text(blocks: list[Block]) -> Array:
    """No link, and in no box named as clutter, unless that box holds the headline."""
    could = np.array([not block.is_mostly_link for block in blocks])
    for box, (start, end) in spans_of(blocks).items():
        if CLUTTER.intersection(words_of(box)) and box.find(".//h1") is None:
            could[start:end] = False
    return could


def unseen_lines(page: HtmlElement) -> list[str]:
    """The prose that trafilatura finds outside any block, such as the data that a script draws."""
    if not _suits_trafilatura(page):
        return []
    import trafilatura

    seen = letters("".join(block.text for block in blocks_of(page.body)))
    lines = [line for line in trafilatura.baseline(page)[1].splitlines()[:500] if "<" not in line]
    # A text of which the page shows the start may have been cut short on purpose.
    unseen = [line for line in lines if not any(part in seen for part in _parts(line))]
    return unseen if any(len(line) > 100 for line in unseen) else []


def _parts(line: str) -> list[str]:
    return [letters(line[start : start + 60]) for start in range(0, len(line[60:600]) + 1, 30)]


def _without_copies(blocks: list[Block]) -> list[Block]:
    """A page can hold its text twice, for two sizes of screen. Lists and tables mean to repeat."""
    first = {block.text: block for block in reversed(blocks)}
    return [
        block
        for block in blocks
        if block is first[block.text] or not block.is_prose or block.element.tag in ("li", "td")
    ]
