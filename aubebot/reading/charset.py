"""Bytes as text. Labels are often wrong or missing; w3lib decodes, and guesses."""

import codecs
import re

from w3lib import encoding

from aubebot.common.limits import MIB

_DECLARATION = re.compile(rb"""<\?xml[^<>]{0,80}?encoding\s*=\s*["']([\w-]{1,40})""")
_SAYS_UTF = re.compile(rb"""(?i)charset\s*=\s*["']?utf""")
_STRAY = re.compile("[\udc80-\udcff]")
_STRAYS_AS_1252 = {0xDC00 + b: encoding.to_unicode(bytes([b]), "cp1252") for b in range(128, 256)}
_ASCII = bytes(range(128))


def as_utf8(body: bytes, content_type: str, url: str) -> bytes:
    name, mark = encoding.read_bom(body)
    body = body.removeprefix(mark or b"")
    if name not in (None, "utf-8"):
        return encoding.to_unicode(body, str(name)).encode()
    if body.isascii():
        return encoding.to_unicode(body, "iso-2022-jp").encode() if b"\x1b$B" in body else body
    # No other encoding is valid UTF-8 by accident, whatever the labels say.
    slices = (body[start : start + MIB] for start in range(0, len(body), MIB))
    valid = sum(len(text.encode()) for text in codecs.iterdecode(slices, "utf-8", "ignore"))
    if valid == len(body):
        return body
    declared = _DECLARATION.search(body, 0, 4096)
    label = _label(content_type, declared[1].decode() if declared else "")
    if (len(body) - valid) * (10 if label else 2) <= len(body.translate(None, _ASCII)):
        text = body.decode(errors="surrogateescape")  # UTF-8, with something pasted in
        return _STRAY.sub(lambda stray: _STRAYS_AS_1252[ord(stray[0])], text).encode()
    unlabelled = _SAYS_UTF.sub(b"", body[declared.end() if declared else 0 : MIB])
    name = label or encoding.html_encoding(None, unlabelled, url=url)
    return encoding.to_unicode(body, name).encode()


def saved_text(data: bytes, country: str = "fr") -> str | None:
    """A file that a person saved, or None if it is no text. `country` hints at its code page."""
    text = as_utf8(data, "", f"https://example.{country}/").decode()
    return None if "\0" in text else text


def _label(content_type: str, declared: str) -> str | None:
    """Servers say UTF-8 or Latin-1 by default, so any other label was meant."""
    labels = encoding.http_content_type_encoding(content_type), encoding.resolve_encoding(declared)
    meant = [label for label in labels if label and not label.startswith("utf")]
    return min(meant, key=lambda label: label == "cp1252", default=None)
