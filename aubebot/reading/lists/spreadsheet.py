"""The rows of a CSV file, however a spreadsheet or a text editor saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from aubebot.common.errors import AubeBotError
from aubebot.common.folding import letters
from aubebot.reading.charset import saved_text

_SEPARATORS = "\t;,|"  # the first wins a tie
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# These are cells, not comments: a column headed "#", a rank "#1", and errors such as "#REF!".
_COMMENT = re.compile(r" *#(?!\d*[\t;,]|N/A\b|[A-Z/0]+[!?])|```")
_COUNTRY = re.compile(rb"\w\.([a-z]{2})(?![\w.-])")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed, without the empty ones at the end
    text: str  # as it stands in the file, for a list whose lines were never meant to be split


def text_of(data: bytes, encoding: str | None = None) -> str:
    if data.startswith(_WORKBOOKS):
        raise AubeBotError("it is a workbook or an archive: save the sheet as CSV")
    try:
        text = data.decode(encoding) if encoding else saved_text(data, _country(data))
    except (LookupError, UnicodeError):
        text = None
    if text is None or "\0" in text:
        raise AubeBotError(f"it is not text in {encoding or 'a usual encoding'}: save it as UTF-8")
    return text.translate(_INVISIBLE)


def rows(text: str) -> Iterator[Row]:
    """Every row but the blank ones and the # comments. AubeBotError names a line that is broken."""
    lines = ["\n" if _COMMENT.match(line) else line for line in io.StringIO(text + "\n", None)]
    if declared := re.fullmatch(r'(?i)"?sep=(.)"?\s*', lines[0]):
        separator, lines[0] = declared[1], "\n"
    else:
        sample = [line[:4096] for line in lines[:200]]
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(sample, candidate))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            taken = lines[done : reader.line_num]
            if len(taken) > 1:  # a quotation mark left open would swallow the rows after it
                next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(done + 1, cells, "".join(taken).strip())
            done = reader.line_num
    except csv.Error:
        cause = "a quotation mark is never closed, or a cell is far too long"
        raise AubeBotError(f"line {done + 1}: {cause}") from None


def heading(cell: str) -> str:
    """A column's name without case, accents, spaces or punctuation: "Feed_URL " is "feedurl"."""
    return letters(cell)


def _country(data: bytes) -> str:
    """That of most addresses: a few names are too little to tell one code page from another."""
    countries = Counter(map(bytes.decode, _COUNTRY.findall(data, 0, 100_000)))
    return max(countries, key=countries.__getitem__, default="fr")


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines the separator splits, and how many of those into the same number of cells."""
    widths = Counter(len(next(csv.reader([line], delimiter=separator))) for line in lines)
    split = [count for width, count in widths.items() if width > 1]
    return sum(split), max(split, default=0)
