"""What grouping keeps of an item: hashes of its headline, opening words and link."""

import re
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple
from zlib import crc32

from aubebot.common.url_keys import link_key
from aubebot.newsroom.common_words import COMMON
from aubebot.newsroom.stories.meaning import Model
from aubebot.newsroom.stories.publishers import without_signature
from aubebot.newsroom.words import plain_words

HASH_BITS = 22
WEIGHT_BITS = 8  # below the hash, in the same 32 bits
_NAME_WEIGHT = 1.15
_LONG_WORD_POWER = 0.15
_HEADLINE_CHARS = 300
_GRAM = 4
_STEM = 6
_LEAD_WORDS = 30
_SHORTEST_LEAD = 6

# Names and learned words then look alike across languages: Tokyo, Tóquio, Токио.
_LATIN = str.maketrans(
    dict(zip("абвгдежзиклмнопрстуфхцыэю", "abvgdejziklmnoprstufhcieu", strict=True))
    | {"ч": "ch", "ш": "sh", "щ": "sh", "я": "ia", "ь": "", "ъ": ""}
)
_SOUNDS = {"ph": "f", "qu": "k", "c": "k", "y": "i", "w": "v", "z": "s", "th": "t"}
_SPELLING = re.compile("|".join(_SOUNDS))


class Features(NamedTuple):
    item_id: int
    story_id: int | None
    source_id: int
    moment: float
    language: str | None
    link: int  # 0 when there is none
    headline: bytes  # weighted hashes of its pieces of four letters
    lead: bytes  # the same of the stems of headline and summary; empty without a real summary
    meaning: bytes | None  # the model's vector, in signed bytes


def describe(items: Sequence[Any], model: Model | None) -> list[Features]:
    titles = [without_signature(item.title[:_HEADLINE_CHARS]) for item in items]
    described = []
    for item, title, meaning in zip(items, titles, _meanings(titles, model), strict=True):
        headline = _telling(title)
        names = _names(title)
        summary = _telling(item.summary)[:_LEAD_WORDS]
        has_lead = len(set(summary).difference(headline)) >= _SHORTEST_LEAD
        link = blake2b(link_key(item.url).encode(), digest_size=7).digest() if item.url else b""
        described.append(
            Features(
                item_id=item.id,
                story_id=None,
                source_id=item.source_id,
                moment=item.moment,
                language=item.language,
                link=int.from_bytes(link),
                headline=_packed(piece for w in headline for piece in _pieces(w, w in names)),
                lead=_packed(map(_stem, headline + summary) if has_lead else ()),
                meaning=meaning,
            )
        )
    return described


def _meanings(titles: list[str], model: Model | None) -> list[bytes | None]:
    distinct = [title for title in dict.fromkeys(titles) if title]
    if not model or not distinct:
        return [None] * len(titles)
    vectors = {
        title: (vector * (127 / abs(vector).max())).round().astype("int8").tobytes()
        for title, vector in zip(distinct, model.embed(distinct), strict=True)
    }
    return [vectors.get(title) for title in titles]


def _telling(text: str) -> list[str]:
    return [word for word in plain_words(text) if word not in COMMON]


def _sound(word: str) -> str:
    spelled = _SPELLING.sub(lambda match: _SOUNDS[match[0]], word.translate(_LATIN))
    return re.sub(r"([a-z])\1", r"\1", spelled)


def _names(title: str) -> set[str]:
    """Its capitalised words, unless it capitalises most."""
    words = title.split()[1:]
    names = [word for word in words if word[0].isupper()]
    return set(plain_words(" ".join(names))) if len(names) <= 0.6 * len(words) else set()


@lru_cache(maxsize=100_000)
def _pieces(word: str, is_name: bool) -> tuple[int, ...]:
    padded = f" {_sound(word)} "
    count = max(1, len(padded) - _GRAM + 1)
    # A long word has more pieces, but is not that much more telling.
    weight = (_NAME_WEIGHT if is_name else 1) / count**_LONG_WORD_POWER
    return tuple(_hash(padded[at : at + _GRAM], weight) for at in range(count))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> int:
    return _hash(_sound(word).removesuffix("s")[:_STEM], 1)


def _hash(text: str, weight: float) -> int:
    return crc32(text.encode()) >> (32 - HASH_BITS) << WEIGHT_BITS | round(100 * weight)


def _packed(hashes: Iterable[int]) -> bytes:
    """Each hash once, with its greatest weight."""
    return array("I", {value >> WEIGHT_BITS: value for value in sorted(hashes)}.values()).tobytes()
