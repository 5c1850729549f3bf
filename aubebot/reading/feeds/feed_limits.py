"""Limits on what is inside a feed. docs/feeds.md explains them."""

from aubebot.common.limits import MIB

ENTRIES = 50_000
MARKS = 2_000_000  # tags of an XML feed, or brackets and commas of a JSON one
ENTITIES = 1_000
ENTITY_GROWTH_BYTES = 1 * MIB

# Past these, one entry loses its text.
ENTRY_BYTES = 8 * MIB
ENTRY_TAGS = 200_000
TAG_ATTRIBUTES = 10_000
HTML_DEPTH = 2_000

# Past these, nothing is refused.
TITLE_CHARS = 1_000  # a longer title is cut
NAMES = 100  # of an entry's authors, categories or attachments, the first so many are kept
NAME_CHARS = 300
SITEMAPS = 20  # of an index, the likeliest so many are considered
WAITING = 1_000  # further entries of a burst are left until the feed next changes
MENDED_CHARS = 200_000  # a longer text keeps its mojibake
LOOSE_BYTES = 256 * 1024  # further ill-formed entries are left to lxml's recovery
