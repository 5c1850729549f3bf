"""Text with its case and accents set aside, for comparing words."""

import re
import unicodedata
from functools import lru_cache

# Accents typed apart from their letter, and characters that do not show.
SILENT = "\u0300-\u036f\u064b-\u065f\u00ad\u200b-\u200d\u2060\ufeff"
_DROPPED = re.compile(f"[{SILENT}]")
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "ł": "l", "ø": "o", "đ": "d", "ı": "i"})


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """`Cœur d'Été` becomes `coeur d'ete`."""
    return _DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


def letters(text: str) -> str:
    """Folded, with only its letters and digits: `Flux RSS (lien)` becomes `fluxrsslien`."""
    return "".join(filter(str.isalnum, fold(text)))
