"""Which story each new item joins."""

from collections.abc import Sequence

from aubebot.newsroom.traits import Traits


def match(known: Sequence[Traits], new: Sequence[Traits]) -> dict[int, int]:
    """The story of each new item, by item id. Stories that they found are -1, -2..."""
    seen = [(set(memoryview(t.headline).cast("I")), t.story_id or 0) for t in known[-500:]]
    found = {}
    for number, traits in enumerate(sorted(new, key=lambda t: t.moment), 1):
        grams = set(memoryview(traits.headline).cast("I"))
        scores = ((len(grams & g) / (len(grams | g) or 1), story) for g, story in seen[-500:])
        score, story = max(scores, default=(0, 0))
        found[traits.item_id] = story if score > 0.2 else -number
        seen.append((grams, found[traits.item_id]))
    return found
