"""Write the article model: `python -m scripts.train_articles SHARED`, with the `train` extra.

Run it after any change to the cutting, features or hints in aubebot/reading/articles. It never
reads the held-out sites, on which `make bench-articles` scores the result.
"""

import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from aubebot.reading.articles import model
from aubebot.reading.articles.article import clues
from aubebot.reading.articles.cutting import text_blocks
from aubebot.reading.articles.features import features, verdicts
from aubebot.reading.articles.hints import KINDS, is_title
from aubebot.reading.articles.second_opinion import second_opinion
from aubebot.reading.page import parse_page
from benchmarks._articles import cases_in, free_cases_in
from scripts.article_labels import DOUBTFUL, is_labelled, labels_of
from scripts.harder_articles import Spares, harder
from scripts.invented_articles import invented_cases

EPOCHS, BATCH, SEED = 35, 4, 0
MEANING, STATE, TOLD = 16, 32, 6  # how many numbers stand for a word, a block, and what it tells
LEAST_SITES = 6  # that use a word, so that the model learns no site by heart
KIND_WORDS = {f"<{kind}>" for kind in KINDS} | {"<article body>"}
# The share of plain words that the network knows on a page. Zero is an unknown language.
PLAIN_SHARES = [0.4, 0.4, 0.4, 0]
ASKED_SHARE = 0.4  # of the times that a page is met, those with the second opinion
VERSIONS = 15  # harder ones, of each real page
INVENTED_SHARE, INVENTED_WORTH = 0.6, 0.8  # beside real pages: how many, and what each counts for


def labelled(case):
    """The page, its blocks and their labels."""
    page = parse_page(case.body, "text/html")
    blocks, (titles, _) = text_blocks(page), clues(page, title="", summary="")
    labels = labels_of(case, blocks)
    labels[(labels == 1) & [is_title(block.text, titles) for block in blocks]] = DOUBTFUL
    return page, blocks, labels


def examples(page, blocks, labels, count=0, spares=None, chance=None):
    """The features and labels of a page as it is, and then of `count` harder versions of it."""
    (titles, opinions), other = clues(page, title="", summary=""), second_opinion(page)

    def example(blocks, labels, titles, opinions):
        told = features(blocks, titles, opinions)
        return replace(told, second_opinion=verdicts(other, blocks)), labels

    yield example(blocks, labels, titles, opinions)
    for _ in range(count):
        version, truth = harder(text_blocks(page), labels, spares, chance)
        if (truth != DOUBTFUL).any():
            yield example(version, truth, titles, opinions if chance.random() < 0.7 else ["", ""])


def common_words(sites):
    """`sites` has the features of each site's pages."""
    counts = Counter()
    for pages in sites:
        counts.update({w for page in pages for bag in (*page.words, *page.names) for w in bag})
    return sorted(word for word, count in counts.items() if count >= LEAST_SITES)


def trained(real, invented, words):
    """`real` has the versions of each page, the true one first."""
    torch.manual_seed(SEED)
    chance, network = random.Random(SEED), _untrained(real[0][0][0], len(words))
    count = int(len(real) * INVENTED_SHARE)
    steps = range(0, len(real) + count, BATCH)
    optimiser = torch.optim.AdamW(network.values(), weight_decay=0.3)
    pace = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, EPOCHS * len(steps), pct_start=0.15)
    for _ in range(EPOCHS):
        named = [_vocabulary(words, share, 1, chance) for share in PLAIN_SHARES * 6]
        # Real pages are also met as if the names of their boxes meant nothing.
        known = named + [_vocabulary(words, share, 0, chance) for share in [0.4, 0] * 3]
        pages = [(*chance.choice(v[:1] * 5 + v), chance.choice(known), 1) for v in real]
        pages += [
            (*e, chance.choice(named), INVENTED_WORTH) for e in chance.sample(invented, count)
        ]
        chance.shuffle(pages)
        for start in steps:
            optimiser.zero_grad()
            thinned = _thinned(network)
            sum(_loss(*example, thinned) for example in pages[start : start + BATCH]).backward()
            torch.nn.utils.clip_grad_norm_(network.values(), 1)
            optimiser.step()
            pace.step()
    return {name: weights.detach().numpy().astype("f2") for name, weights in network.items()}


def _untrained(page, word_count):
    heard = page.groups.shape[1] * (TOLD + 3)
    shapes = {"in": (page.numbers.shape[1] + 1 + 6 * MEANING, STATE)}
    shapes |= {f"round {turn + 1}": (STATE + heard, STATE) for turn in range(model.ROUNDS)}
    shapes |= {f"out {turn}": (STATE, 1 + TOLD) for turn in range(model.ROUNDS + 1)}
    network = {"words": torch.randn(word_count, MEANING) * 0.03}
    for name, (inputs, outputs) in shapes.items():
        network[name] = torch.randn(inputs, outputs) / (3 * inputs) ** 0.5
        network[f"{name} bias"] = torch.zeros(outputs)
    return {name: weights.requires_grad_() for name, weights in network.items()}


def _vocabulary(words, plain, kinds, chance):
    """With a share of the plain words and of the kinds of box, and with every tag."""
    shares = (kinds if word in KIND_WORDS else 1 if word[0] == "<" else plain for word in words)
    return {words[n]: n for n, share in enumerate(shares) if chance.random() < share}


def _thinned(network):
    """With some inputs of each layer dropped, so that it leans on none."""
    shares = {"in": 0.05, "round 1": 0.15, "round 2": 0.15}
    return network | {
        name: network[name] * torch.dropout(torch.ones(len(network[name]), 1), share, train=True)
        for name, share in shares.items()
    }


def _loss(page, labels, vocabulary, worth, network):
    bags = map(torch.tensor, model.bags_of(page, vocabulary))
    weights = torch.tensor(page.weights.clip(min=0.8) * (labels != DOUBTFUL))
    tensors = {key: torch.tensor(getattr(page, key)) for key in ("numbers", "weights", "outside")}
    tensors["second_opinion"] = torch.tensor(page.second_opinion) * (torch.rand(1) < ASKED_SHARE)
    wanted = torch.tensor(labels, dtype=torch.float32).clip(0.01, 0.99)  # labels have faults
    *early, last = (
        torch.nn.functional.binary_cross_entropy_with_logits(odds, wanted, weights, reduction="sum")
        for odds in model.judge(replace(page, **tensors), bags, network, torch)
    )
    return (last + 0.3 * sum(early)) / weights.sum() * worth


def arrays_from(cases):
    pages = [(case.site, *labelled(case)) for case in cases]
    pages = [page for page in pages if (page[-1] == 1).any()]
    chance, spares, sites, real = random.Random(0), Spares(), defaultdict(list), []
    for _, _, blocks, labels in pages:
        spares.take_from(blocks, labels)
    for site, *page in pages:
        real.append(list(examples(*page, VERSIONS, spares, chance)))
        sites[site].append(real[-1][0][0])
    invented = [next(examples(*labelled(case))) for case in invented_cases(2000, cases)]
    words = common_words(sites.values())
    return {"vocabulary": np.array(words), **trained(real, invented, words)}


if __name__ == "__main__":
    torch.set_num_threads(1)  # the arrays are too small to share out
    cases = cases_in(Path(sys.argv[1])) + free_cases_in(Path(sys.argv[1]))
    training = [case for case in cases if is_labelled(case) and not case.is_held_out]
    np.savez_compressed(Path(model.__file__).with_name("model.npz"), **arrays_from(training))
