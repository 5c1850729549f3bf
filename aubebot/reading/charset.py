"""A feed's bytes as UTF-8. Its two labels are often wrong; w3lib decodes, and guesses."""

import re

from w3lib import encoding

_DECLARATION = re.compile(rb"""<\?xml[^<>]{0,80}?encoding\s*=\s*["']([\w-]{1,40})""")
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
    try:
        body.decode()  # no other encoding is valid UTF-8 by accident, whatever the labels say
        return body
    except UnicodeDecodeError:
        text = body.decode(errors="surrogateescape")
    strays = len(body) - len(text.encode(errors="ignore"))
    if strays * 2 <= len(body.translate(None, _ASCII)):  # UTF-8, with something pasted in
        return _STRAY.sub(lambda stray: _STRAYS_AS_1252[ord(stray[0])], text).encode()
    declared = _DECLARATION.search(body, 0, 4096)
    labels = [
        encoding.http_content_type_encoding(content_type),
        declared and encoding.resolve_encoding(declared[1].decode()),
    ]
    # Servers send UTF-8 or Latin-1 by default, so any other label was meant.
    meant = [label for label in labels if label and not label.startswith("utf")]
    label = min(meant, key=lambda name: name == "cp1252", default=None)
    unlabelled = body[declared.end() :] if declared else body
    label = label or encoding.html_encoding(None, unlabelled[:1_000_000], url=url)
    return encoding.to_unicode(body, label).encode()
