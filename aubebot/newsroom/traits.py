"""What grouping keeps of an item: hashes of its headline, opening words and link."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple
from zlib import crc32

from aubebot.newsroom.meaning import Model
from aubebot.newsroom.voices import without_signature
from aubebot.newsroom.words import plain_words

HASH_BITS = 20


class Traits(NamedTuple):
    item_id: int
    story_id: int | None
    source_id: int
    moment: float
    language: str | None
    link: int
    headline: bytes
    lead: bytes
    meaning: bytes | None


def describe(items: Sequence[Any], model: Model | None) -> list[Traits]:
    return [
        Traits(i.id, None, i.source_id, i.moment, i.language, 0, _headline(i.title), b"", None)
        for i in items
    ]


def _headline(title: str) -> bytes:
    words = plain_words(without_signature(title))
    return array(
        "I",
        {
            crc32(f" {w} "[i : i + 4].encode()) % 2**HASH_BITS
            for w in words
            for i in range(len(w) - 1)
        },
    ).tobytes()
