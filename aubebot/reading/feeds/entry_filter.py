"""Which of a source's entries the editors want: `sources edit --skip` and `--only`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from aubebot.common.folding import fold

_WHOLE_WORD_CHARS = 3  # "ad" must not find "Adele", where "sponsor" is meant to find "Sponsored"


@dataclass(frozen=True, slots=True)
class EntryFilter:
    skip: Sequence[str] = ()
    only: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.skip or self.only)

    def wants(self, title: str, categories: Sequence[str], authors: Sequence[str]) -> bool:
        if not self:
            return True
        said = "\n".join(map(comparable, (title, *categories, *authors)))

        def has_any(texts: Sequence[str]) -> bool:
            return any(_pattern(text).search(said) for text in texts)

        return not has_any(self.skip) and (not self.only or has_any(self.only))

    def in_words(self) -> str:
        only, skip = (" or ".join(f"“{text}”" for text in one) for one in (self.only, self.skip))
        taken = f"only the entries with {only}" if only else "all entries"
        return f"{taken}, except those with {skip}" if skip else taken


def comparable(text: str) -> str:
    return " ".join(fold(text).replace("’", "'").split())


@lru_cache(maxsize=1024)
def _pattern(text: str) -> re.Pattern[str]:
    """A text is found where a word begins. Other scripts may not set their words apart."""
    text = comparable(text)
    start = "(?<![a-z0-9])" if re.match("[a-z0-9]", text) else ""
    end = "(?![a-z0-9])" if re.fullmatch(f"[a-z0-9]{{1,{_WHOLE_WORD_CHARS}}}", text) else ""
    return re.compile(start + re.escape(text) + end)
