"""Write the article model: `python -m scripts.train_articles SHARED`, with the `train` extra.

Run it after any change to the features, hints or clutter in aubebot/reading/articles. It never
reads the held-out sites, on which `make bench-articles` scores the result.
"""

import json
import sys
from pathlib import Path

import lightgbm
import numpy as np
import trafilatura

from aubebot.reading.articles import model
from aubebot.reading.articles.article import clues
from aubebot.reading.articles.clutter import text_blocks, without_clutter
from aubebot.reading.articles.features import features
from aubebot.reading.articles.hints import letters
from aubebot.reading.page import parse_page
from benchmarks._articles import cases_in, shingles
from scripts.invented_articles import invented_cases

TREES = 250
INVENTED_WORTH = 1  # beside 25 for a page with its whole text, and up to 16 for one with snippets
SETTINGS = {
    "objective": "binary",
    "max_depth": model.DEPTH,
    "num_leaves": 20,
    "learning_rate": 0.06,
    "min_sum_hessian_in_leaf": 0.5,
    "lambda_l2": 3,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
}
NEVER = 1e30  # a leaf's threshold


def example(case):
    """A page's features, whether each block is article text, and how much each block counts."""
    page = parse_page(case.body, "text/html")
    titles, opinions = clues(page, title="", summary="")
    blocks = without_clutter(text_blocks(page), "".join(opinions.values()))
    if not blocks:
        return None
    known = features(blocks, titles, opinions)
    label = _by_snippets if "with" in case.truth else _by_whole_text
    return known, *label(case, [block.text for block in blocks], known["size"].clip(20, 400) ** 0.7)


def _by_whole_text(case, texts, weights):
    truth = "\n".join(case.truth["paragraphs"] + case.truth["optional"])
    true, spelt = shingles(truth), letters(truth)
    labels = np.array(
        [len(s) > 1 and (s & true).total() > s.total() / 2 for s in map(shingles, texts)]
    )
    # A line too short for shingles counts where it stands within the text.
    is_placed = _between(labels) | (case.set == "invented")
    labels |= is_placed & [letters(text) in spelt for text in texts]
    worth = INVENTED_WORTH if case.set == "invented" else 25
    return labels, weights / weights.sum() * worth * labels.any()


def _by_snippets(case, texts, weights):
    """Only a few blocks are labelled. The rest count where their place and trafilatura agree."""
    wanted, unwanted = (
        np.array(
            [any(" ".join(part.split()) in text for part in case.truth[key]) for text in texts]
        )
        for key in ("with", "without")
    )
    other = letters(trafilatura.extract(case.body, include_comments=False) or "")
    taken = np.array([letters(text[:80]) in other for text in texts])
    wanted &= taken | ~(wanted & taken).any()  # a snippet can recur in a teaser
    unwanted &= ~wanted
    inside = _between(wanted)
    # The blocks past an unwanted snippet, seen from the article, are outside it.
    fences = (unwanted & ~inside).cumsum()
    outside = (fences != fences[wanted.argmax()]) & (np.arange(len(texts)) > wanted.argmax())
    outside |= fences < fences[wanted.argmax()]
    weights = weights * ((inside == taken) | outside)
    weights = weights / (weights.sum() + 1) * 10
    for labelled in (wanted, unwanted):
        weights[labelled] += 3 / max(3, labelled.sum())
    return wanted | (inside & taken & ~unwanted), weights * wanted.any()


def _between(marks):
    return (marks.cumsum() > 0) & (marks[::-1].cumsum()[::-1] > 0)


def train(examples):
    pages, labels, weights = zip(*examples, strict=True)
    table = np.vstack([np.column_stack([*known.values()]) for known in pages])
    labels, weights = np.concatenate(labels), np.concatenate(weights)
    used = weights > 0
    data = lightgbm.Dataset(table[used], labels[used], weight=weights[used])
    booster = lightgbm.train(SETTINGS, data, TREES)
    return {"names": list(pages[0]), **_flattened(booster.dump_model()["tree_info"])}


def _flattened(trees):
    """In the form that model.py reads."""
    nodes = [tree["tree_structure"] for tree in trees]
    rows = []
    for number, node in enumerate(nodes):  # grows as children are met
        if "leaf_value" in node:
            rows.append((0, NEVER, number, round(node["leaf_value"], 4)))
        else:
            threshold = float(f"{node['threshold']:.6g}")
            rows.append((node["split_feature"], threshold, len(nodes), 0))
            nodes += [node["left_child"], node["right_child"]]
    columns = zip(("feature", "threshold", "left", "value"), zip(*rows, strict=True), strict=True)
    return {"roots": list(range(len(trees))), **dict(columns)}


if __name__ == "__main__":
    cases = [case for case in cases_in(Path(sys.argv[1])) if not case.is_held_out]
    trees = train(filter(None, map(example, cases + invented_cases(600))))
    file = Path(model.__file__).with_name("trees.json")
    file.write_text(json.dumps(trees, separators=(",", ":")) + "\n")
