"""A ranked list of sites: Tranco's `rank,domain`, or one site a line, plain or zipped."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from aubebot.common import addresses, limits
from aubebot.common.errors import AubeBotError
from aubebot.reading.lists.spreadsheet import Row, heading, rows, text_of

MAX_BYTES = 128 * limits.MIB  # Tranco's million is 22 MB
MAX_SITES = 10_000

_RANK_COLUMNS = ("rank", "globalrank", "ranking", "position", "poradi", "rang")
_SITE_COLUMNS = ("domain", "domena", "domaine", "url", "origin", "host", "website", "site", "web")
_RANK = re.compile(r"#?(\d{1,9}|\d{1,3}(?:[\s,.'’]\d{3}){1,2})(?:[.,]00?|[.)])?")
_SITE = re.compile(
    r"(?i)(?:https?://\S+|(?:localhost|[0-9]+(?:\.[0-9]+){3}|[^\s/@]+\.[^\W\d_][\w-]+\.?)"
    r"(?::[0-9]+)?(?:/\S*)?)"
)


@dataclass
class RankedList:
    ranks: dict[str, int] = field(default_factory=dict)  # by address, best first
    skipped: list[str] = field(default_factory=list)  # each line that names no site, and why


def read_ranked_list(data: bytes, suffixes: Sequence[str], limit: int | None) -> RankedList:
    """The best `limit` sites whose host ends in one of `suffixes`, if any are given."""
    result = RankedList()
    endings = tuple("." + _host(suffix.strip("*. ")) for suffix in suffixes)
    for rank, line, text in _best_first(_entries(_unzipped(data), result.skipped)):
        if endings and text.isascii() and not any(end[1:] in text.lower() for end in endings):
            continue  # most of a million lines, without the cost of parsing them
        try:
            url = addresses.typed(text)
        except ValueError as error:
            result.skipped.append(f"line {line}: {error}")
            continue
        if not endings or f".{addresses.host_of(url)}".endswith(endings):
            result.ranks.setdefault(url, rank)
        if len(result.ranks) == limit:
            break
        if len(result.ranks) > MAX_SITES:
            raise AubeBotError(f"it has more than {MAX_SITES} sites: choose some with --limit")
    return result


def _best_first(entries: Iterator[tuple[int, int | None, str]]) -> Iterator[tuple[int, int, str]]:
    """While the ranks run 1, 2, 3, no later line can be better, so the rest is left unread."""
    rest: list[tuple[int, int, str]] = []
    for place, (line, rank, text) in enumerate(entries, 1):
        if rank is None or (rank == place and not rest):
            yield place, line, text
        else:
            rest.append((rank, line, text))
    yield from sorted(rest)


def _host(suffix: str) -> str:
    try:
        return addresses.host_of(addresses.typed(suffix))
    except ValueError:
        raise AubeBotError(f"--suffix {suffix!r} is not the end of a domain, such as .cz") from None


def _unzipped(data: bytes) -> bytes:
    if data.startswith(b"PK"):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                names = [n for n in archive.namelist() if not re.search(r"(^|/)(\.|__|$)", n)]
                if len(names) != 1:
                    raise AubeBotError("a zip must hold one file, the list; save a workbook as CSV")
                with archive.open(names[0]) as member:
                    data = member.read(MAX_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise AubeBotError(f"the zip cannot be read ({error})") from None
    if len(data) > MAX_BYTES:
        raise AubeBotError(f"it is larger than {MAX_BYTES // limits.MIB} MiB")
    return data


def _entries(data: bytes, skipped: list[str]) -> Iterator[tuple[int, int | None, str]]:
    """Line, rank and site. Whatever stands above the first site is a title or a header."""
    columns: tuple[int | None, int] | None = None
    ranked: bool | None = None  # known from the first site on
    for row in rows(text_of(data)):
        if header := ranked is None and _columns(row):
            columns = header
            continue
        rank, site = _cells(row, columns)
        if site is None:
            is_title = ranked is None and (rank is None or len(row.cells) == 1)
            if not is_title and not _columns(row) and re.search(r"\w", row.text):
                skipped.append(f"line {row.line}: it names no site")
            continue
        if ranked is None:
            ranked = columns[0] is not None if columns else rank is not None
        if ranked and rank is None:
            skipped.append(f"line {row.line}: it has no whole number for a rank")
        elif rank is not None and not ranked:
            raise AubeBotError(f"line {row.line} has a rank, but the first site has none")
        else:
            yield row.line, rank, site


def _columns(row: Row) -> tuple[int | None, int] | None:
    """Where a header puts the rank and the site."""
    names = [heading(cell) if "." not in cell else "" for cell in row.cells]
    site = next((names.index(name) for name in _SITE_COLUMNS if name in names), None)
    rank = next((names.index(name) for name in _RANK_COLUMNS if name in names), None)
    return None if site is None else (rank, site)


def _cells(row: Row, columns: tuple[int | None, int] | None) -> tuple[int | None, str | None]:
    sites = row.cells
    ranks = [cell for cell in sites if cell][:1]  # a number after the site may count visitors
    if columns:
        rank_at, site_at = columns
        ranks = [] if rank_at is None else row.cells[rank_at : rank_at + 1]
        sites = row.cells[site_at : site_at + 1]
    if len(row.cells) == 1 and _RANK.fullmatch((words := row.cells[0].split())[0]):
        ranks, sites = words[:1], words  # "1. example.cz"
    rank = next(filter(None, map(_RANK.fullmatch, ranks)), None)
    site = next(filter(_SITE.fullmatch, sites), None)
    return int(re.sub(r"\D", "", rank[1])) if rank else None, site
