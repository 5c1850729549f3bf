"""The chance that each block is article text, by a small network from scripts/train_articles.py."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import chain
from typing import Any

import numpy as np

from aubebot.reading.articles.features import Array, Features, sums

ROUNDS = 2


def chances_of(page: Features) -> Array:
    vocabulary, network = _model()
    return _chance(judge(page, bags_of(page, vocabulary), network)[-1], np)


def bags_of(page: Features, vocabulary: dict[str, int]) -> list[Array]:
    """The known words as numbers, and their span and scale for each block, then each element."""
    bags = [[vocabulary[w] for w in bag if w in vocabulary] for bag in (*page.words, *page.names)]
    ends = np.cumsum([0, *map(len, bags)])
    scale = np.diff(ends).clip(min=1).astype("f4")[:, None] ** -0.5
    return [np.array([*chain(*bags), 0]), np.column_stack([ends[:-1], ends[1:]]), scale]


def judge(page: Features, bags: Any, network: dict[str, Array], library: Any = np) -> list[Array]:
    """The log odds after each round. Training runs this same code, with torch as `library`."""

    def layer(name: str, *parts: Array) -> Array:
        rows = library.hstack([part.reshape(count, -1) for part in parts])
        # Row by row: for a whole matrix, BLAS would start threads that cost more than they save.
        return (rows[:, None] @ network[name])[:, 0] + network[f"{name} bias"]

    (words, spans, scale), count = bags, len(page.words)
    meanings = sums(network["words"][words], spans, library) * scale
    names, weights = meanings[count:], page.weights[:, None]
    # A name such as `gallery` says little of a wrapper that holds the headline or most prose.
    inherited = _over_ancestors(names[:, None] * page.outside[..., None], page, library)
    own = page.numbers, page.second_opinion, meanings[:count]
    state = layer("in", *own, names[page.lineage], inherited).clip(min=0)
    verdicts = [layer("out 0", state)]
    for turn in range(1, ROUNDS + 1):
        # Each block learns what the others were taken for, and judges itself again.
        chance = _chance(verdicts[-1][:, :1], library)
        told = library.hstack([weights, weights * chance, weights * verdicts[-1][:, 1:]])
        heard = sums(told[page.order], page.groups, library)
        means, text = heard[..., 1:] / (heard[..., :1] + 0.1), 2 * heard[..., 1]
        shares = text / (told[:, 1].sum() + 1), text / (library.amax(text, 0) / 2 + 0.02)
        state = state + layer(f"round {turn}", state, means, *shares).clip(min=0)
        verdicts.append(layer(f"out {turn}", state))
    return [verdict[:, 0] for verdict in verdicts]


def _chance(log_odds: Array, library: Any) -> Array:
    return (1 + library.tanh(log_odds / 2)) / 2


def _over_ancestors(rows: Array, page: Features, library: Any) -> Array:
    """For each block, the sum over the elements that have opened less those that have closed."""
    place = np.arange(len(page.words))[:, None] * (0, 1) + (-1, 0)
    opened, closed = (
        sums(rows[edges.argsort()], np.sort(edges).searchsorted(place, "right"), library)
        for edges in page.spans.T
    )
    return (opened - closed) / 2


@cache
def _model() -> tuple[dict[str, int], dict[str, Array]]:
    arrays = dict(np.load(BytesIO(files(__package__).joinpath("model.npz").read_bytes())))
    vocabulary = {word: number for number, word in enumerate(arrays.pop("vocabulary").tolist())}
    return vocabulary, {name: weights.astype("f4") for name, weights in arrays.items()}
