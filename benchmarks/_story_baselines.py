"""The two published ways of grouping that the product is held against, and the score."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from aubebot.newsroom.words import plain_words


def b_cubed(found: Sequence[object], truth: Sequence[object]) -> tuple[float, float, float]:
    """F1, precision and recall."""
    both, given, true = Counter(zip(found, truth, strict=True)), Counter(found), Counter(truth)
    precision = sum(n * n / given[story] for (story, _), n in both.items()) / len(found)
    recall = sum(n * n / true[story] for (_, story), n in both.items()) / len(found)
    return 2 * precision * recall / (precision + recall), precision, recall


def ngram_cosines(titles: Sequence[str]) -> np.ndarray:
    """Between TF-IDF vectors of the character 3-to-5-grams of each word."""
    uses: dict[str, Counter[int]] = defaultdict(Counter)
    for place, title in enumerate(titles):
        for word in plain_words(title):
            for size in (3, 4, 5):
                for start in range(len(word) + 3 - size):
                    uses[f" {word} "[start : start + size]][place] += 1
    products = np.zeros((len(titles), len(titles)), np.float32)
    for counts in uses.values():
        rarity = np.log((1 + len(titles)) / (1 + len(counts))) + 1
        weights, places = np.array(list(counts.values())) * rarity, list(counts)
        products[np.ix_(places, places)] += np.outer(weights, weights)
    norms = np.sqrt(products.diagonal()) + 1e-9
    return products / norms / norms[:, None]


def hybrid(ngrams: np.ndarray, vectors: np.ndarray, languages: Sequence[str]) -> np.ndarray:
    across = np.array(languages)[:, None] != np.array(languages)
    return 0.65 * ngrams + 0.35 * (vectors @ vectors.T) + 0.06 * across


def in_arrival_order(
    likeness: np.ndarray, days: Sequence[float], join_at: float, per_day: float
) -> list[int]:
    """Each item joins the story with the best mean, less `per_day` since its last item."""
    stories, last = np.zeros(len(days), int), [days[0]]
    for place in range(1, len(days)):
        means = np.bincount(stories[:place], likeness[place, :place]) / np.bincount(stories[:place])
        scores = means - per_day * (days[place] - np.array(last))
        stories[place] = scores.argmax() if scores.max() >= join_at else len(last)
        last[stories[place] : stories[place] + 1] = [days[place]]
    return stories.tolist()
