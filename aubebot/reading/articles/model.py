"""Which blocks are the article's, by boosted decision trees that scripts/train_articles.py made."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from aubebot.reading.articles.features import TAGS, Column, features
from aubebot.reading.articles.hints import letters
from aubebot.reading.blocks import Block

DEPTH = 5
_BATCH = 1000  # blocks, to bound the memory that a huge page takes


def choose(
    blocks: list[Block], titles: list[str], opinions: dict[str, str], other: str = ""
) -> tuple[list[Block], float]:
    """The article's blocks, and the certainty from 0 to 1. `other` is another extractor's text."""
    if not blocks:
        return [], 0
    known = features(blocks, titles, opinions)
    chances = _predict(known)
    if other:
        # Beside a short article it also takes the teasers, or the next article.
        is_apart = (known["in another article"] > 0) | (known["link opens box 0"] > 20)
        is_taken = np.array([letters(block.text[:80]) in other for block in blocks])
        chances += np.where(is_taken, np.where(is_apart, 0.2, 0.45), -0.15)
    kept = _trimmed(_likely(chances, known), known)
    # The constant makes a text of a few lines unsure, as it may be a stump.
    certainty = (chances * kept) @ known["size"] / (np.maximum(chances, kept) @ known["size"] + 150)
    return [blocks[number] for number in np.flatnonzero(kept)], float(certainty)


def _likely(chances: Column, known: dict[str, Column]) -> Column:
    """A gap is worse than a stray line, so less is asked of a block that the text goes on after."""
    sure = chances > min(0.55, max(0.15, chances.max() * 0.8))
    is_paragraph = (known["sentence"] > 0) & (known["size"] > 80) & (known["linked"] < 0.3)
    may_open = is_paragraph & (known["prose since headline"] >= 0) & (chances > 0.1)
    may_follow = _from_first(sure) & (chances > 0.2)
    is_like_the_rest = (known["sentence"] > 0) & (known["prose in style"] > 0.5)
    return np.asarray(
        sure | (_up_to_last(sure) & (may_open | may_follow)) | (may_follow & is_like_the_rest)
    )


def _trimmed(kept: Column, known: dict[str, Column]) -> Column:
    """Without the headline, teasers, a dateline above the text and promotion below it."""
    is_line = (known["size"] < 60) & (known["sentence"] == 0)
    heads_links = is_line & (known["tag"] > TAGS["div"]) & (known["links at +1"] > 0.8)
    is_teaser = (known["blocks in box 0"] <= 3) & (known["links in box 0, density"] > 0.3)
    is_teaser &= known["prose in style"] < 0.1
    is_pointer = known["see also"] * known["linked"] > 0.4
    kept = kept & ~((known["title"] > 0) | heads_links | is_teaser | is_pointer)
    is_preamble = is_line & (known["digits"] > 0.15) & (known["tag"] == TAGS["div"])
    is_preamble |= known["tag"] == TAGS["h1"]
    is_promotion = (known["promotes"] > 0) & (known["quotes"] == 0)
    return np.asarray(kept & _from_first(kept & ~is_preamble) & _up_to_last(kept & ~is_promotion))


def _from_first(marks: Column) -> Column:
    return marks.cumsum() > 0


def _up_to_last(marks: Column) -> Column:
    return _from_first(marks[::-1])[::-1]


def _predict(known: dict[str, Column]) -> Column:
    """A node's children are `left` and the node after it. A leaf is its own left child."""
    trees, sums = _trees(), []
    table = np.column_stack([known[name] for name in trees["names"]])
    for rows in np.split(table, range(_BATCH, len(table), _BATCH)):
        nodes, starts = trees["roots"], np.arange(len(rows))[:, None] * rows.shape[1]
        for _ in range(DEPTH):
            values = rows.take(starts + trees["feature"].take(nodes))
            nodes = trees["left"].take(nodes) + (values > trees["threshold"].take(nodes))
        sums.append(trees["value"].take(nodes).sum(axis=1))
    return np.asarray(1 / (1 + np.exp(-np.concatenate(sums))))


@cache
def _trees() -> dict[str, Column]:
    trees = json.loads(files(__package__).joinpath("trees.json").read_text())
    return {key: np.array(values) for key, values in trees.items()}
