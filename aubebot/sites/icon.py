"""Whether a site's icon is a small picture, judged by its bytes and not by its label."""

import re
import struct

MAX_BYTES = 256 * 1024
_MAX_PIXELS = 2048  # a side; a few bytes can otherwise ask a browser for gigabytes

# SVG is left out: it is a document, which can hold scripts and links.
_TYPES = {
    "image/png": rb"\x89PNG\r\n\x1a\n....IHDR",
    "image/x-icon": rb"\0\0\x01\0[^\0]\0.{16}",
    "image/gif": rb"GIF8[79]a",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBPVP8[ LX]",
}
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)


def icon_type(data: bytes) -> str | None:
    """The media type, or None if `data` is not fit to be shown as an icon."""
    kind = next((k for k, magic in _TYPES.items() if re.match(magic, data, re.DOTALL)), None)
    if kind is None or len(data) > MAX_BYTES:
        return None
    try:
        return kind if all(0 < side <= _MAX_PIXELS for side in _sides(kind, data)) else None
    except struct.error:  # it ends before its size is given
        return None


def _sides(kind: str, data: bytes) -> tuple[int, ...]:
    match kind:
        case "image/png":
            return struct.unpack_from(">II", data, 16)
        case "image/gif":
            return struct.unpack_from("<HH", data, 6)
        case "image/jpeg":
            at = 2
            while (segment := struct.unpack_from(">xBH", data, at))[0] not in _JPEG_FRAMES:
                at += 2 + segment[1]
            return struct.unpack_from(">HH", data, at + 5)
        case "image/webp":
            return _webp_sides(data)
    # An ICO file is a list of pictures, each a PNG or a bitmap of twice its height.
    sides: tuple[int, ...] = ()
    for number in range(data[4]):
        (at,) = struct.unpack_from("<I", data, 18 + 16 * number)
        is_png = data.startswith(b"\x89PNG", at)
        sides += struct.unpack_from(">16xII" if is_png else "<4xII", data, at)
    return sides


def _webp_sides(data: bytes) -> tuple[int, ...]:
    if data[15:16] == b" ":
        return tuple(side & 0x3FFF for side in struct.unpack_from("<HH", data, 26))
    if data[15:16] == b"L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    return tuple(
        int.from_bytes(side, "little") + 1 for side in struct.unpack_from("3s3s", data, 24)
    )
