"""WARC 1.1 records and their index. Written here because warcio respells HTTP headers."""

import gzip
import re
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from aubebot.evidence.layout import as_line, sha256

RawHeaders = Sequence[tuple[bytes, bytes]]


def http_head(first_line: bytes, headers: RawHeaders) -> bytes:
    return b"\r\n".join([first_line, *(b"%s: %s" % pair for pair in headers), b"", b""])


def http_body(headers: RawHeaders, body: bytes) -> bytes:
    """The line has joined a chunked body: it becomes one chunk, so that the headers stay true."""
    if any(n.lower() == b"transfer-encoding" and b"chunked" in v.lower() for n, v in headers):
        return (b"%x\r\n%s\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
    return body


def new_id() -> str:
    return f"<urn:uuid:{uuid.uuid4()}>"


class Warc:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._index: list[bytes] = []

    def add(self, kind: str, time: str, block: bytes, fields: dict[str, Any]) -> dict[str, Any]:
        """Append a record. Returns where it lies and its hash, for the custody log."""
        content = f"application/http; msgtype={kind}"
        fields = {
            "WARC-Type": kind,
            "WARC-Record-ID": new_id(),
            "WARC-Date": time,
            "WARC-Block-Digest": f"sha256:{sha256(block)}",
            "Content-Type": "application/warc-fields" if kind == "warcinfo" else content,
            "Content-Length": len(block),
        } | fields
        head = "".join(f"{k}: {v}\r\n" for k, v in fields.items() if v is not None)
        record = gzip.compress(b"WARC/1.1\r\n%s\r\n%s\r\n\r\n" % (head.encode(), block), 1)
        with self._path.open("ab") as file:
            offset = file.tell()
            file.write(record)
        return {"offset": offset, "length": len(record), "sha256": sha256(record)}

    def list_for_replay(self, url: str, time: str, place: dict[str, Any], **facts: Any) -> None:
        where = {"offset": place["offset"], "length": place["length"], "filename": self._path.name}
        key = f"{_sort_key(url)} {re.sub(r'[^0-9]', '', time)} "
        self._index.append(key.encode() + as_line({"url": url} | facts | where))

    def index(self) -> bytes:
        """In the CDXJ format."""
        return b"".join(sorted(self._index))


def _sort_key(url: str) -> str:
    parts = urlsplit(url.lower())
    host = ",".join(reversed(re.sub(r"^www\d*\.", "", parts.hostname or "").split(".")))
    port = f":{parts.port}" if parts.port else ""
    query = "?" + "&".join(sorted(parts.query.split("&"))) if parts.query else ""
    return f"{host}{port}){parts.path}{query}"
