"""A list of sources as people keep one: OPML, a spreadsheet, or one address a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from aubebot.common.addresses import typed
from aubebot.common.errors import AubeBotError
from aubebot.reading.lists import opml, spreadsheet
from aubebot.reading.lists.opml import Listed
from aubebot.reading.lists.spreadsheet import Row
from aubebot.reading.text import one_line

# Column names, as `spreadsheet.heading` spells them. Of each kind, the first that is there wins.
_FEED = "(feeds?|rss|atom|xml|flux|kanal)+"
_LINK = "(urls?|uri|links?|lien|ad+ress?e?|adresa|endereco|odkaz)"
_HEADINGS = {
    "url": (
        f"{_FEED}{_LINK}|{_LINK}(du|de|do|of)?{_FEED}u?",
        _FEED,
        f"(source)?{_LINK}",
        "sources?|(web)?site",
    ),
    "name": (
        "(feed|source|site)?(name|title)|nome?(dusite|duflux|delasource)?|titre|titulo|naz(ev|wa)",
        "text|label|publisher|publication|media|sources?|site|feed|flux",
    ),
    "tags": ("(tag|folder|label|topic|dossier|rubrique|etiquette|theme)s?|[ck]ategor(y|ies?|ia)",),
}
_ADDRESS = re.compile(
    r"(?i)\S*://.*|(feed:|//)?(localhost|[\w-]+(\.[\w-]+)*\.[^\W\d][\w-]+|\d+(\.\d+){3})"
    r"(:\d+)?([/?#].*)?"
)
# A comma or semicolon that belongs to the address, as in /rss/0,12.xml or ?topics=1,2
_IN_PATH = re.compile(r"[^\s,;|]+/[^\s,;|]*[,;|](?!\S*://)\S*(=\S*|\.(xml|rss|atom|html|php))")
_IN_QUERY = re.compile(r"[^\s,;|]+\?[^\s,;|]*([,;|][^\s,;|/]+)+")
_TOP_ROWS = 30


@dataclass
class SourceList:
    feeds: list[Listed] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # each names its line
    titles: list[int] = field(default_factory=list)  # lines passed over, above the list


def read_source_list(data: bytes, encoding: str | None = None) -> SourceList:
    """Raises AubeBotError when the file as a whole cannot be read."""
    text = spreadsheet.text_of(data, encoding)
    found = SourceList()
    is_xml = re.match(r"(?i)\s*<(?![a-z]+://)", text)
    for line, feed in opml.read(text) if is_xml else _table(text, found):
        try:
            found.feeds.append(tidy(_address(feed.url), feed.name, feed.tags))
        except ValueError as error:
            shown = "" if "@" in feed.url or not feed.url else f" ({feed.url[:100]!r})"
            found.problems.append(f"line {line}: {error}{shown}")
    if not found.feeds and not found.problems:
        raise AubeBotError("it lists no feed")
    return found


def tidy(url: str, name: str | None, tags: Iterable[str]) -> Listed:
    name = one_line(name or "")
    tags = dict.fromkeys(filter(None, map(one_line, tags)))
    return Listed(url, name if name and name != url else None, tuple(tags))


def _address(text: str) -> str:
    text = text.strip().strip("<>\"'“”")
    if not text:
        raise ValueError("the feed's address is missing")
    url = typed(text)
    if not _ADDRESS.fullmatch(text):
        raise ValueError("this is not a web address")
    return url


def _table(text: str, found: SourceList) -> Iterator[tuple[int, Listed]]:
    rows = list(spreadsheet.rows(text))
    top = rows[:_TOP_ROWS]
    headers = [row for row in top if not _addresses(row) and _columns(row.cells, "url")]
    if headers:  # a title such as "Sources" can pass for one, but the real one is wider
        header = max(headers, key=lambda row: len(row.cells))
    else:
        first = next((row for row in top if _addresses(row)), Row(0, [], ""))
        named = (row for row in top if row.line < first.line and _columns(row.cells, "name"))
        header = next(named, Row(0, [], ""))
    body = [row for row in rows if row.line > header.line and row.cells != header.cells]
    above = [row for row in top if row.line < header.line]
    if len(header.cells) > 1 and body:
        found.titles = [row.line for row in above]
        yield from _under_header(header, body, found)
    elif body:
        yield from _without_header(above + body, found)


def _under_header(header: Row, rows: list[Row], found: SourceList) -> Iterator[tuple[int, Listed]]:
    # A column headed "Feed" may hold names, and the addresses may be under any heading.
    holding = {column for row in rows[:_TOP_ROWS] for column in _addresses(row)}
    named = _columns(header.cells, "url")
    url = next((column for column in named if column in holding), None)
    if url is None and len(holding) != 1:
        raise AubeBotError(f'line {header.line}: head the column of the feeds\' addresses "url"')
    url = holding.pop() if url is None else url
    name = next((column for column in _columns(header.cells, "name") if column != url), None)
    tag_columns = [column for column in _columns(header.cells, "tags") if column != name]
    width = len(header.cells)
    for row in rows:
        cells = dict(enumerate(row.cells))
        if len(cells) > width and width - 1 in tag_columns:  # tags that nobody quoted
            cells[width - 1] = ",".join(row.cells[width - 1 :])
        elif len(cells) > width and not header.text.endswith((",", ";")):
            cause = "more cells than the header has: put quotation marks around any with a comma"
            found.problems.append(f"line {row.line}: {cause}")
            continue
        tags = [tag for column in tag_columns for tag in re.split("[,;|\n]", cells.get(column, ""))]
        yield row.line, Listed(cells.get(url, ""), None if name is None else cells.get(name), tags)


def _without_header(rows: list[Row], found: SourceList) -> Iterator[tuple[int, Listed]]:
    """An address a line. Any other cells are its name, then its tags."""
    start = next((number for number, row in enumerate(rows) if _addresses(row)), 0)
    found.titles = [row.line for row in rows[:start]]
    rows = [_rejoined(row, _IN_PATH) for row in rows[start:]]
    if all(len(_rejoined(row, _IN_QUERY).cells) == 1 for row in rows if _addresses(row)):
        rows = [_rejoined(row, _IN_QUERY) for row in rows]
    for row in rows:
        columns = _addresses(row) or [0]
        # "Praha-X.cz" beside a full address is a name.
        columns = [column for column in columns if "/" in row.cells[column]] or columns
        if len(columns) > 1:
            cause = 'several addresses: give one a line, or head the feeds\' column "url"'
            found.problems.append(f"line {row.line}: {cause}")
            continue
        url = re.sub(r"\s+#.*", "", row.cells[columns[0]])
        before, after = row.cells[: columns[0]], row.cells[columns[0] + 1 :]
        name, *tags = [cell for cell in before if cell and not cell.isdigit()] + after or [""]
        yield row.line, Listed(url, name, re.split("[,;|]", ",".join(tags)))


def _rejoined(row: Row, one_address: re.Pattern[str]) -> Row:
    if len(row.cells) > 1 and len(row.text) < 4096 and one_address.fullmatch(row.text):
        return row._replace(cells=[row.text])
    return row


def _addresses(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if _ADDRESS.fullmatch(cell[:300])]


def _columns(header: list[str], kind: str) -> list[int]:
    headings = [spreadsheet.heading(cell) for cell in header]
    return [
        column
        for pattern in _HEADINGS[kind]
        for column, heading in enumerate(headings)
        if re.fullmatch(pattern, heading)
    ]
