"""How alike two items are: 0 for nothing in common, about 1 for twins of the same hour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from aubebot.newsroom.stories.features import HASH_BITS, WEIGHT_BITS, Features

Row = NDArray[np.float32]

SAME_ARTICLE = 1e6  # outweighs any average
_FADING_SECONDS = 3 * 86400
_LEAD_SHARE = 0.75
_LEAD_DOUBT = 0.25
_MEANING_SHARE = 0.4
_ACROSS_LANGUAGES = 0.08
_UNSEEN_ITEMS = 30  # added to the count, so that three items on one subject do not make it common
_FULL_HEADLINE = 30  # pieces: in a shorter one, a single word weighs too much
_SAME_SOURCE = 0.3
_ECHO_SAMPLE = 150
_BLOCK = 128


def rows(items: Sequence[Features], first: int) -> Iterator[Row]:
    """For each item from `first` on, its likeness to every item."""
    sources = np.unique([item.source_id for item in items], return_inverse=True)[1]
    sample = _latest(items, first)
    headlines = _Index([item.headline for item in items], sources, sample)
    leads = _Index([item.lead for item in items], sources, range(first, len(items)))
    has_lead = np.array([bool(item.lead) for item in items])
    has_meaning = np.array([bool(item.meaning) for item in items])
    languages = np.unique([item.language or "" for item in items], return_inverse=True)[1]
    moments = np.array([item.moment for item in items])
    moments = ((moments - moments[-1]) / _FADING_SECONDS).astype(np.float32)
    solitude = _solitude(headlines, has_lead, sample)
    twins = _same_articles(items, first)
    meanings = _meaning_rows(items, first)
    for place in range(first, len(items)):
        fading = np.exp(-abs(moments - moments[place]))
        # The more items of the same days, the more of them share a word by chance.
        crowd = float(np.clip(np.log10(fading.sum() / 10) / 1.5, 0, 1))
        doubt = crowd if has_lead[place] else crowd * solitude
        cosines = headlines.cosines(place)
        cosines *= 1 - doubt + doubt * headlines.fullness[place] * headlines.fullness
        row = _doubted(cosines, doubt)
        if has_lead[place]:  # summaries, where there are two, confirm or deny
            both = (1 - _LEAD_SHARE) * cosines + _LEAD_SHARE * leads.cosines(place)
            row = np.where(has_lead, _doubted(both, _LEAD_DOUBT * doubt), row)
        if (meaning := next(meanings, None)) is not None and has_meaning[place]:
            foreign = np.float32(_ACROSS_LANGUAGES) * (languages != languages[place])
            blend = (1 - _MEANING_SHARE) * row + _MEANING_SHARE * _doubted(meaning, doubt) + foreign
            row = np.where(has_meaning, blend, row)
        # A source comes back to its own subjects more often than to one fact.
        own = sources == sources[place]
        row[own] *= 1 - _SAME_SOURCE * doubt * (1 - own.mean())
        row *= fading
        row[twins.get(items[place].link, [])] = SAME_ARTICLE
        yield row


def _doubted(cosines: Row, doubt: float) -> Row:
    """Weak likeness counts for less, down to its square. Twins stay twins."""
    return cosines * (1 - doubt + doubt * abs(cosines))


def _latest(items: Sequence[Features], first: int) -> list[int]:
    """The places of the new items and, if those are few, of the items just before them."""
    missing = max(0, _ECHO_SAMPLE - (len(items) - first))
    before = np.argsort([-item.item_id for item in items[:first]])[:missing]
    return [*before.tolist(), *range(first, len(items))]


def _solitude(headlines: "_Index", has_lead: NDArray[np.bool], places: Sequence[int]) -> float:
    """1 for feeds of unrelated items; 0 for bare headlines that mostly echo one another.

    Where a close twin is the rule, a faint likeness is seldom chance.
    """
    sample = places[:: max(1, len(places) // _ECHO_SAMPLE)]
    echoes = sum(not has_lead[p] and (headlines.cosines(p) > 0.5).sum() > 1 for p in sample)
    return float(np.clip((0.35 - echoes / len(sample)) / 0.2, 0, 1))


class _Index:
    """Sets of hashes, each weighted by its rarity among these items alone."""

    def __init__(
        self, sets: Sequence[bytes], sources: NDArray[np.intp], asked: Sequence[int]
    ) -> None:
        sizes = np.array([len(packed) // 4 for packed in sets])
        self._count = len(sets)
        self._starts = np.concatenate([[0], np.cumsum(sizes)])
        packed = np.frombuffer(b"".join(sets), np.uint32)
        hashes = (packed >> WEIGHT_BITS).astype(np.intp)
        owners = np.repeat(np.arange(len(sets)), sizes)
        users = np.bincount(hashes)[hashes]
        rarity = np.log((np.count_nonzero(sizes) + _UNSEEN_ITEMS) / (users + 1))
        rarity *= packed.astype(np.uint8)
        norms = np.sqrt(np.bincount(owners, rarity**2, len(sets)))
        self.fullness = np.sqrt(np.minimum(sizes / _FULL_HEADLINE, 1)).astype(np.float32)
        # Only the hashes of the items that will be asked about are worth sorting.
        wanted = np.zeros(1 << HASH_BITS, bool)
        wanted[
            np.frombuffer(b"".join(sets[place] for place in asked), np.uint32) >> WEIGHT_BITS
        ] = True
        kept = np.flatnonzero(wanted[hashes])
        kept = np.sort(hashes[kept] << 32 | kept) & 0xFFFFFFFF  # by hash; quicker than argsort
        self._hashes, self._sorted, self._owners = hashes, hashes[kept], owners[kept]
        self._weights = rarity[kept] / norms[self._owners] * self._novelty(sources)
        self._own_weights = np.zeros(len(hashes))
        self._own_weights[kept] = self._weights

    def _novelty(self, sources: NDArray[np.intp]) -> NDArray[np.float64]:
        """What a source puts in most of its items, such as its name, says little of any."""
        source = sources[self._owners]
        _, pair, uses = np.unique(
            source << HASH_BITS | self._sorted, return_inverse=True, return_counts=True
        )
        return 1 - np.maximum(uses[pair] - 2, 0) / (np.bincount(sources)[source] + 3)

    def cosines(self, place: int) -> Row:
        own = slice(self._starts[place], self._starts[place + 1])
        starts = np.searchsorted(self._sorted, self._hashes[own])
        lengths = np.searchsorted(self._sorted, self._hashes[own], "right") - starts
        found = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        products = self._weights[found] * np.repeat(self._own_weights[own], lengths)
        return np.bincount(self._owners[found], products, self._count).astype(np.float32)


def _meaning_rows(items: Sequence[Features], first: int) -> Iterator[Row]:
    size = max(len(item.meaning or b"") for item in items[first:])
    if not size:
        return
    packed = b"".join(m if len(m := item.meaning or b"") == size else bytes(size) for item in items)
    vectors = _unit(np.frombuffer(packed, np.int8).reshape(-1, size).astype(np.float32))
    # What all the items have in common, their beat, tells none of them apart.
    vectors -= vectors.sum(axis=0) / (sum(bool(item.meaning) for item in items) + _UNSEEN_ITEMS)
    vectors = _unit(vectors)
    for start in range(first, len(items), _BLOCK):
        yield from vectors[start : start + _BLOCK] @ vectors.T


def _unit(vectors: Row) -> Row:
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9
    return vectors


def _same_articles(items: Sequence[Features], first: int) -> dict[int, list[int]]:
    """The items that carry each new link, unless some feed gives it to several of its entries."""
    new = {item.link for item in items[first:]} - {0}
    places = defaultdict(list)
    for place, item in enumerate(items):
        if item.link in new:
            places[item.link].append(place)
    return {
        link: sharing
        for link, sharing in places.items()
        if len({items[place].source_id for place in sharing}) == len(sharing)
    }
