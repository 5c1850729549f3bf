"""What an article can be made from: a story's items, less those that were taken down."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from aubebot.newsroom.drafts.figures import KeyFigure, candidates, key_figure
from aubebot.newsroom.stories import listing
from aubebot.newsroom.stories.publishers import Item, mark_copies
from aubebot.store import drafts, exclusions, stories
from aubebot.store.database import Database

ALL_FIGURES = 50


@dataclass(frozen=True)
class Material:
    story_id: int
    items: list[Item]  # oldest first; copying is checked against all of them
    excluded: Collection[int] = ()
    sent_to_model: Collection[int] = ()

    @cached_property
    def usable(self) -> list[Item]:
        """With copies marked anew: when an original is taken down, its copy stands for it."""
        left = [item for item in self.items if not is_erased(item) and item.id not in self.excluded]
        if len(left) < len(self.items):
            left = [replace(item, copy_of=None, independent=True) for item in left]
            mark_copies(left)
        return left

    @cached_property
    def key_figure(self) -> KeyFigure | None:
        return key_figure(self.usable)

    @cached_property
    def figures(self) -> list[KeyFigure]:
        """The candidates for the key figure, best first."""
        return candidates(self.usable, most=ALL_FIGURES)

    @cached_property
    def default_sources(self) -> set[int]:
        """One for each independent publisher, the key figure's source, and the model's."""
        givers = [item.id for item in self.key_figure.items] if self.key_figure else []
        chosen = {item.id for item in self.usable if item.id in self.sent_to_model}
        originals = [item for item in self.usable if item.independent or not item.copy_of]
        for publisher in {item.publisher for item in self.usable if item.independent}:
            own = [item.id for item in originals if item.publisher == publisher]
            chosen.add(max(own, key=lambda item_id: (item_id in chosen, item_id in givers)))
        if givers and chosen.isdisjoint(givers):
            chosen.add(givers[0])
        return chosen


def is_erased(item: Item) -> bool:
    return item.text_reason == exclusions.ERASED


def load(db: Database, story_id: int) -> Material:
    """A story that has lost all its items is still there for its draft, if it has one."""
    material = load_even_empty(db, story_id) if 0 <= story_id < 2**63 else None
    if material and (material.items or drafts.current(db, material.story_id)):
        return material
    return of_story(db, listing.load(db, story_id))  # which says that there is none


def load_even_empty(db: Database, story_id: int) -> Material:
    try:
        story = listing.load(db, story_id)
    except listing.NoSuchStory:
        story = listing.Story(stories.current_id(db, story_id), [])
    return of_story(db, story)


def of_story(db: Database, story: listing.Story) -> Material:
    sent = drafts.model_sources(db, story.id)
    # The model's text still rests on an item that has since been moved to another story.
    moved = sent - {item.id for item in story.items}
    items = story.items + items_by_id(db, moved)
    covering = exclusions.in_force(db).covering
    excluded = {i.id for i in items if any(map(covering, (i.url, i.address, i.feed_url)))}
    return Material(story.id, items, excluded, sent)


def items_by_id(db: Database, item_ids: Collection[int]) -> list[Item]:
    """Those that exist, and are in a story."""
    if not item_ids:
        return []
    story_ids = set(filter(None, stories.of_items(db, list(item_ids)).values()))
    return [Item(*row) for row in stories.members(db, list(story_ids)) if row.id in item_ids]
