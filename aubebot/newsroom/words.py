"""Words, whatever their case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# Accents typed apart from their letter, and characters that do not show.
_SILENT = "\u0300-\u036f\u064b-\u065f\u00ad\u200b-\u200d\u2060\ufeff"
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces: each counts as a word
_LETTER = rf"[^\W_ʼ{_IDEOGRAPHS}]"
_WORD = re.compile(rf"{_LETTER}+(?:[{_SILENT}]+{_LETTER}*)*|[{_IDEOGRAPHS}]")
_DROPPED = re.compile(f"[{_SILENT}]")
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "ł": "l", "ø": "o", "đ": "d", "ı": "i"})


class Word(NamedTuple):
    plain: str
    start: int
    end: int


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    return _DROPPED.sub("", unicodedata.normalize("NFKD", word).casefold()).translate(_PLAIN)


def plain_words(text: str) -> list[str]:
    return list(map(fold, _WORD.findall(text)))


def placed_words(text: str) -> list[Word]:
    return [Word(fold(match[0]), *match.span()) for match in _WORD.finditer(text)]
