"""Which blocks are the article's: the model's verdict, with trafilatura's where it is unsure."""

import numpy as np
from lxml.html import HtmlElement

from aubebot.reading.articles.cutting import text_blocks
from aubebot.reading.articles.features import Array, features, verdicts
from aubebot.reading.articles.hints import CLUTTER, is_promotion, is_title, words_of
from aubebot.reading.articles.model import chances_of
from aubebot.reading.articles.second_opinion import second_opinion
from aubebot.reading.blocks import Block, spans_of

# The chance that a block needs. Under a half, as a gap is worse than a stray line.
_LIKELY, _LIKELY_IF_SECONDED = 0.45, 0.1
_SURE = 0.86


def choose(page: HtmlElement, titles: list[str], opinions: list[str]) -> list[Block]:
    blocks = text_blocks(page)
    if not blocks:
        return []
    told, sizes = features(blocks, titles, opinions), np.array([block.size for block in blocks])
    chances = chances_of(told)
    kept = chances > _LIKELY
    # The constant makes a text of a few lines unsure, as it may be a stump.
    in_question = np.maximum(chances * (chances > 0.04), kept) @ sizes + 100
    is_unsure = (chances * kept) @ sizes < _SURE * in_question
    if is_unsure and (opinion := second_opinion(page)):
        told.second_opinion = verdicts(opinion, blocks)
        seconded = (told.second_opinion > 0) & _could_be_text(blocks)
        kept = chances_of(told) > np.where(seconded, _LIKELY_IF_SECONDED, _LIKELY)
        if kept @ sizes < seconded @ sizes / 2:  # ours is a stump
            kept |= seconded
    chosen = [blocks[n] for n in np.flatnonzero(kept) if not is_title(blocks[n].text, titles)]
    while chosen and is_promotion(chosen[-1].text):
        chosen.pop()
    return _without_copies(chosen)


def _could_be_text(blocks: list[Block]) -> Array:
    """No link, and in no box named as clutter, unless that box holds the headline."""
    could = np.array([not block.is_mostly_link for block in blocks])
    for box, (start, end) in spans_of(blocks).items():
        if CLUTTER.intersection(words_of(box)) and box.find(".//h1") is None:
            could[start:end] = False
    return could


def _without_copies(blocks: list[Block]) -> list[Block]:
    """A page can hold its text twice, for two sizes of screen. Lists and tables mean to repeat."""
    first = {block.text: block for block in reversed(blocks)}
    return [
        block
        for block in blocks
        if block is first[block.text] or not block.is_prose or block.element.tag in ("li", "td")
    ]
