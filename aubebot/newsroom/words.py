"""Words, whatever their case, accents or punctuation."""

import re
from typing import NamedTuple

from aubebot.common.folding import SILENT, fold

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces: each counts as a word
_LETTER = rf"[^\W_ʼ{_IDEOGRAPHS}]"
_WORD = re.compile(rf"{_LETTER}+(?:[{SILENT}]+{_LETTER}*)*|[{_IDEOGRAPHS}]")


class Word(NamedTuple):
    plain: str
    start: int
    end: int


def plain_words(text: str) -> list[str]:
    return list(map(fold, _WORD.findall(text)))


def placed_words(text: str) -> list[Word]:
    return [Word(fold(match[0]), *match.span()) for match in _WORD.finditer(text)]
