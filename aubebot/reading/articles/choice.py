"""Which blocks are the article's: the model's verdict, and trafilatura's where it is unsure."""

import numpy as np
from lxml.html import HtmlElement

from aubebot.reading.articles.cutting import text_blocks
from aubebot.reading.articles.features import features
from aubebot.reading.articles.hints import SENTENCE_END, is_promotion, is_title, letters
from aubebot.reading.articles.model import log_odds
from aubebot.reading.blocks import Block

_LIKELY = 0.4  # under a half, as a gap is worse than a stray line
_SURE = 0.88
_MOST_TAGS = 4000  # past this, trafilatura costs more than linear time


def choose(
    page: HtmlElement, titles: list[str], opinions: list[str]
) -> tuple[list[Block], list[str]]:
    """And the sentences that only trafilatura sees, as in an <svg> that was left open."""
    blocks, lines = text_blocks(page), []
    odds = np.exp(log_odds(features(blocks, titles, opinions))) if blocks else np.zeros(0)
    chances, sizes = odds / (1 + odds), np.array([block.size for block in blocks])
    kept = chances > _LIKELY
    # The constant makes a text of a few lines unsure, as it may be a stump.
    in_question = np.maximum(chances * (chances > 0.04), kept) @ sizes + 100
    if (chances * kept) @ sizes < _SURE * in_question and page.xpath("count(//*)") < _MOST_TAGS:
        import trafilatura

        lines = (trafilatura.extract(page, fast=True, include_comments=False) or "").splitlines()
        other = letters("".join(lines))
        is_taken = np.array([letters(block.text[:80]) in other for block in blocks], bool)
        odds *= np.where(sizes > 25, np.where(is_taken, 12, 0.6), 1)  # a short line fits anywhere
        kept = odds / (1 + odds) > _LIKELY
    seen = letters("".join(block.text for block in blocks)) if lines else ""
    sentences = [line for line in lines if SENTENCE_END.search(line[-4:]) and "<" not in line]
    unseen = [line for line in sentences if letters(line[:80]) not in seen]
    chosen = [blocks[n] for n in np.flatnonzero(kept) if not is_title(blocks[n].text, titles)]
    while chosen and is_promotion(chosen[-1].text):
        chosen.pop()
    return chosen, unseen if len(unseen) > 2 else []
