"""Which story each new item joins: average linkage, in which existing stories never merge."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from aubebot.newsroom.stories import likeness
from aubebot.newsroom.stories.features import Features

_JOIN_AT = 0.16
_JOIN_AT_WITH_MEANING = 0.265
# An existing story is judged by its mean and, for this share, by its closest item.
_CLOSEST_SHARE = 0.25
_STORY_HANDICAP = 0.04


def match(known: Sequence[Features], new: Sequence[Features]) -> dict[int, int]:
    """The story of each new item, by item id. The stories that they found are -1, -2..."""
    known = sorted(known, key=lambda item: item.story_id or 0)
    story_ids, starts, sizes = np.unique(
        [item.story_id or 0 for item in known], return_index=True, return_counts=True
    )
    threshold = _JOIN_AT_WITH_MEANING if any(item.meaning for item in new) else _JOIN_AT
    among_new = np.empty((len(new), len(new)), np.float32)
    to_stories = np.empty((len(new), len(story_ids)), np.float32)
    members = np.repeat(np.arange(len(sizes)), sizes)
    for place, row in enumerate(likeness.rows([*known, *new], len(known))):
        among_new[place], old = row[len(known) :], row[: len(known)]
        closest = old[starts]
        np.maximum.at(closest, members, old)
        mean = np.bincount(members, old) / sizes
        to_stories[place] = mean + _CLOSEST_SHARE * (closest - mean) - _STORY_HANDICAP
    within_reach = np.flatnonzero(to_stories.max(axis=0) >= threshold)
    np.fill_diagonal(among_new, -np.inf)
    groups = _link(
        np.hstack([among_new, to_stories[:, within_reach]]),
        np.concatenate([np.ones(len(new)), sizes[within_reach]]),
        threshold,
    )
    story_of = dict(enumerate(story_ids[within_reach].tolist(), len(new)))
    founded = dict.fromkeys(group for group in groups if group < len(new))
    story_of |= {group: -number for number, group in enumerate(founded, 1)}
    return {item.item_id: story_of[group] for item, group in zip(new, groups, strict=True)}


def _link(scores: likeness.Row, sizes: NDArray[np.float64], threshold: float) -> list[int]:
    """Join the closest two groups until none are close. Returns the column of each row's group.

    There is a row for each new item, and a column for each new item and then each story.
    """
    count = len(scores)
    groups = np.arange(count)
    nearest, best = scores.argmax(axis=1), scores.max(axis=1)
    while best[leaving := int(best.argmax())] >= threshold:
        staying = int(nearest[leaving])
        share = sizes[leaving] / (sizes[leaving] + sizes[staying])
        scores[:, staying] = share * scores[:, leaving] + (1 - share) * scores[:, staying]
        if staying < count:
            scores[staying] = share * scores[leaving] + (1 - share) * scores[staying]
        scores[leaving] = scores[:, leaving] = best[leaving] = -np.inf
        sizes[staying] += sizes[leaving]
        groups[groups == leaving] = staying
        # An average is never above both of its terms, so only these rows can have changed.
        changed = ((nearest == leaving) | (nearest == staying)) & (best >= threshold)
        changed[staying : staying + 1] = True
        nearest[changed], best[changed] = (
            scores[changed].argmax(axis=1),
            scores[changed].max(axis=1),
        )
    return [int(group) for group in groups]
