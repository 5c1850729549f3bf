"""Undo a body's Content-Encoding, within limits of size and time, and require each stream's end.

urllib3's and Scrapy's decoders take a stream that stops halfway for a whole one.
"""

import io
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from aubebot.common import limits
from aubebot.line.fetch import Stop

GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_STEP_BYTES = 8192  # of input, between two looks at the time


class Corrupt(Exception):
    """The bytes are not in the encoding that was named."""


class Decoded(NamedTuple):
    body: bytes  # longer than the limit if there was more
    ended: bool  # every stream reached its end mark


class _Brotli:
    """With the interface that the other decompressors have."""

    unused_data = b""

    def __init__(self) -> None:
        import brotli

        self._decompressor = brotli.Decompressor()

    @property
    def eof(self) -> bool:
        return bool(self._decompressor.is_finished())

    def decompress(self, data: bytes, max_length: int) -> bytes:
        output = bytearray(self._decompressor.process(data, output_buffer_limit=max_length))
        while len(output) < max_length and not self.eof:
            if not (more := self._decompressor.process(b"", output_buffer_limit=max_length)):
                break
            output += more
        return bytes(output)


def _gzip(_: bytes) -> Any:
    return zlib.decompressobj(zlib.MAX_WBITS | 32)


def _deflate(start: bytes) -> Any:
    """Some servers leave out the zlib header, which RFC 1950 lets a reader recognise."""
    has_header = start[0] & 0x0F == 8 and int.from_bytes(start[:2]) % 31 == 0
    return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


def _zstd(_: bytes) -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.ZstdDecompressor()


class _Encoding(NamedTuple):
    decompressor: Callable[[bytes], Any]  # given the first bytes
    magic: bytes | None = None  # what a further stream begins with, where several may follow


_ENCODINGS = {
    b"gzip": _Encoding(_gzip, GZIP_MAGIC),
    b"x-gzip": _Encoding(_gzip, GZIP_MAGIC),
    b"deflate": _Encoding(_deflate),
    b"br": _Encoding(lambda _: _Brotli()),
    b"zstd": _Encoding(_zstd, _ZSTD_MAGIC),
}


def compressions(content_encoding: Sequence[bytes]) -> list[bytes]:
    """Without the values that name no compression, such as `none` or `utf-8`."""
    return [name for name in content_encoding if name in _ENCODINGS]


def decode(body: bytes, names: Sequence[bytes], limit: int) -> Decoded:
    """Undo the compressions in `names`. Raises Corrupt, or Stop when it takes too much work."""
    deadline = time.thread_time() + limits.DECODING_SECONDS
    ended = True
    for name in reversed(names):
        if body:
            body, reached_end = _decode_one(body, _ENCODINGS[name], limit, deadline)
            ended = ended and reached_end
    return Decoded(body, ended)


def _decode_one(body: bytes, encoding: _Encoding, limit: int, deadline: float) -> Decoded:
    source, output = io.BytesIO(body), bytearray()
    for _ in range(limits.COMPRESSED_STREAMS):
        decompressor = encoding.decompressor(body[:2])
        while not decompressor.eof:
            if len(output) > limit or not (data := source.read(_STEP_BYTES)):
                return Decoded(bytes(output), ended=False)
            if time.thread_time() > deadline:
                raise Stop("failed", f"decoding the body takes over {limits.DECODING_SECONDS} s")
            try:
                output += decompressor.decompress(data, limit + 1 - len(output))
            except Exception as error:  # each library has its own
                raise Corrupt from error
        end = source.seek(-len(decompressor.unused_data), io.SEEK_CUR)
        # What follows is another stream, or stray bytes such as a script's last newline.
        magic = encoding.magic
        if not magic or end == len(body) or not magic.startswith(body[end : end + len(magic)]):
            return Decoded(bytes(output), ended=True)
    raise Stop("failed", f"the body has more than {limits.COMPRESSED_STREAMS:,} compressed streams")
