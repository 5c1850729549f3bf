"""Read an HTTP/1 answer as leniently as curl does, and know whether all of it came.

No library fits: h11, llhttp and aiohttp refuse an answer for one sloppy header line, and
`http.client` silently drops every header after such a line.
"""

import re
from asyncio import IncompleteReadError, StreamReader, sleep
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from aubebot.common import limits
from aubebot.line.fetch import Stop

# How the end of a body shows: after so many bytes, with the last chunk, or when the server closes.
Framing = int | Literal["chunked", "close"]

_STATUS_LINE = re.compile(rb"(?i)\s*HTTP/([0-9](?:\.[0-9])?)[ \t]+([1-9][0-9][0-9])(?![0-9])")
_FIELD = re.compile(rb"([-!#$%&'*+.^_`|~0-9A-Za-z]+)[ \t]*:(.*)")
_CONTINUATION = re.compile(rb"\r?\n[ \t]+")
_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9A-Fa-f]{1,16})[ \t]*(;.*)?\r?\n")
_CONTROLS_TO_SPACES = bytes.maketrans(b"\0\v\f\r", b"    ")
_BLANK = (b"\r\n", b"\n")
_MOST_PRELUDES = 100  # interim answers and blank lines, before the final answer


@dataclass(frozen=True)
class Head:
    raw: bytes  # as received, with its closing blank line
    version: bytes
    status: int
    headers: list[tuple[bytes, bytes]]  # the lines that name a header, in their case and order

    def listed(self, name: bytes) -> list[bytes]:
        """The items of a comma-separated header, in lower case."""
        joined = b",".join(value for given, value in self.headers if given.lower() == name)
        return [item.strip() for item in joined.lower().split(b",") if item.strip()]

    def framing(self, method: str) -> Framing:
        """Raises Stop if readers could disagree on where the body ends."""
        if method == "HEAD" or self.status in (204, 304):
            return 0
        codings = set(self.listed(b"transfer-encoding")) - {b"identity"}
        if codings - {b"chunked"}:
            raise _ambiguous("its Transfer-Encoding is neither chunked nor identity")
        if codings:
            return "chunked"
        lengths = self.listed(b"content-length")
        if not all(length.isdigit() and len(length) < 20 for length in lengths):
            raise _ambiguous("its Content-Length is not a number of bytes")
        if len(set(map(int, lengths))) > 1:
            raise _ambiguous("it has two Content-Length headers that differ")
        return int(lengths[0]) if lengths else "close"

    @property
    def allows_another_request(self) -> bool:
        if self.listed(b"transfer-encoding") and self.listed(b"content-length"):
            return False  # a proxy on the way may have believed the other one
        connection = self.listed(b"connection")
        if self.version == b"1.0":
            return b"keep-alive" in connection
        return b"close" not in connection


async def read_head(reader: StreamReader) -> Head:
    """The head of the final answer, past any such as 103 Early Hints."""
    for _ in range(_MOST_PRELUDES):
        first = await _line(reader)
        if first in _BLANK:
            continue
        if not (status_line := _STATUS_LINE.match(first)):
            cause = "it has no status line" if first else "the server closed the connection"
            raise Stop("failed", f"no valid HTTP answer: {cause}", transient=True)
        fields = await _up_to_blank_line(reader)
        version, status = status_line[1], int(status_line[2])
        if status >= 200:
            return Head(first + fields, version, status, _headers(fields))
    raise Stop("failed", "no valid HTTP answer: only interim ones, or blank lines", transient=True)


async def read_body(reader: StreamReader, framing: Framing) -> AsyncIterator[bytes]:
    """Raises IncompleteReadError if the connection ends before the body does."""
    if framing == "close":
        while data := await reader.read(limits.MIB):
            yield data
    elif framing == "chunked":
        while size := await _chunk_size(reader):
            async for data in _exactly(reader, size):
                yield data
            if await _whole_line(reader) not in _BLANK:
                raise _ambiguous("a chunk is longer than it says")
            await sleep(0)  # or a flood of tiny chunks would hold up every timer
        await _up_to_blank_line(reader)
    else:
        async for data in _exactly(reader, framing):
            yield data


def _headers(fields: bytes) -> list[tuple[bytes, bytes]]:
    lines = _CONTINUATION.sub(b" ", fields.lstrip(b" \t")).translate(_CONTROLS_TO_SPACES)
    found = filter(None, map(_FIELD.match, lines.split(b"\n")))
    return [(field[1], field[2].strip(b" \t")) for field in found]


async def _up_to_blank_line(reader: StreamReader) -> bytes:
    lines = bytearray()
    while (line := await _whole_line(reader)) not in _BLANK:
        lines += line
        if len(lines) > limits.HEADER_BYTES:
            raise _too_long()
    return bytes(lines + line)


async def _chunk_size(reader: StreamReader) -> int:
    if not (size := _CHUNK_SIZE.fullmatch(await _whole_line(reader))):
        raise _ambiguous("it is said to be chunked, and a chunk has no size")
    return int(size[1], 16)


async def _exactly(reader: StreamReader, size: int) -> AsyncIterator[bytes]:
    while size:
        if not (data := await reader.read(size)):
            raise IncompleteReadError(b"", size)
        size -= len(data)
        yield data


async def _whole_line(reader: StreamReader) -> bytes:
    if not (line := await _line(reader)).endswith(b"\n"):
        raise IncompleteReadError(line, None)
    return line


async def _line(reader: StreamReader) -> bytes:
    try:
        return await reader.readline()
    except ValueError:  # longer than the reader's limit
        raise _too_long() from None


def _too_long() -> Stop:
    size = f"{limits.HEADER_BYTES // 1024} KiB"
    return Stop("failed", f"the headers, or one line of the answer, are longer than {size}")


def _ambiguous(cause: str) -> Stop:
    return Stop("failed", f"the end of the answer cannot be told: {cause}")
