"""Which blocks of a training page are article text: 1, 0, or DOUBTFUL."""

import html
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from aubebot.reading.articles.hints import SEE_ALSO, letters, words_of
from benchmarks._articles import shingles

DOUBTFUL = -1


def is_labelled(case):
    return "paragraphs" in case.truth or case.id in _runs()


def labels_of(case, blocks):
    """Some sets count captions and links to other articles as text. Here they are none."""
    texts = [block.text for block in blocks]
    if "lines" in case.truth:  # an invented page
        true = {letters(html.unescape(line)) for line in case.truth["lines"]}
        return np.array([letters(text) in true for text in texts], int)
    labels = _by_whole_text(case, texts) if "paragraphs" in case.truth else _by_runs(case, texts)
    is_stray = np.array([_is_stray(block) for block in blocks])
    is_photo_story = labels[is_stray].clip(0).sum() > labels.clip(0).sum() / 2
    return labels if is_photo_story else labels * ~is_stray


def _is_stray(block):
    is_caption = "<picture>" in words_of(block.element) or block.element.xpath("parent::figcaption")
    return bool(is_caption or (block.linked > len(block.text) / 2 and SEE_ALSO.match(block.text)))


def _by_whole_text(case, texts):
    truth = "\n".join(case.truth["paragraphs"] + case.truth["optional"])
    true, spelt, copies = shingles(truth), letters(truth), Counter(texts)
    is_text = np.array(
        [len(s) > 1 and (s & true).total() > s.total() / 2 for s in map(shingles, texts)]
    )
    is_single = np.array([copies[text] == 1 for text in texts])
    # A Japanese or Chinese paragraph has too few spaces for shingles.
    is_text |= [len(text) > 40 and letters(text) in spelt for text in texts]
    # A line too short for shingles counts where it stands within the text.
    is_within = _between(is_text & is_single)
    is_text |= is_within & [letters(text) in spelt for text in texts]
    # Of a text that a teaser repeats, it is not known which copy is the article's.
    return np.where(is_text & ~is_single & ~is_within, DOUBTFUL, is_text)


def _between(marks):
    return (marks.cumsum() > 0) & (marks[::-1].cumsum()[::-1] > 0)


def _by_runs(case, texts):
    """A block is named by its text and by which copy of that text it is, as a CRC-32."""
    seen, places, labels = Counter(), {}, np.zeros(len(texts), int)
    for place, text in enumerate(texts):
        seen[text] += 1
        places[f"{zlib.crc32(f'{seen[text]} {text}'.encode()):08x}"] = place
    for run in _runs()[case.id]:
        ends = run.removeprefix("?").split("-")
        if not places.keys() >= set(ends):
            raise LookupError(f"{case.id} is cut otherwise now, so label its run {run} again")
        labels[places[ends[0]] : places[ends[-1]] + 1] = DOUBTFUL if run[0] == "?" else 1
    return labels


@cache
def _runs():
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    return {page: runs for page, *runs in map(str.split, lines) if page != "#"}
