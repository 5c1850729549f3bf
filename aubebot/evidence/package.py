"""A package in the making: a folder beside its destination, written as things happen.

A crash leaves the folder, with every page taken so far and no signature.
"""

import os
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from aubebot.evidence import layout, limits
from aubebot.evidence.warc import Warc

Outcome = Literal[
    "captured",
    "partial",  # preserved, but it may not be what a visitor sees
    "restricted",  # the site said no, and its answer is preserved
    "withheld",  # the robot may not ask for it
    "failed",
]


@dataclass(kw_only=True)
class Page:
    """One address of the job, and what became of it."""

    number: int
    url: str
    found_on: str | None = None
    outcome: Outcome = "failed"
    cause: str | None = "interrupted"  # a key of `causes` in the report's wording
    detail: str | None = None
    final_url: str | None = None
    status: int | None = None
    title: str | None = None
    started_at: str | None = None
    answered_at: str | None = None
    rendered_at: str | None = None
    finished_at: str | None = None
    source_address: str | None = None
    server_address: str | None = None
    certificates: str | None = None  # the file that holds the chain
    robots: dict[str, Any] = field(default_factory=dict)  # by origin
    artifacts: dict[str, str] = field(default_factory=dict)  # SHA-256 by path
    exchanges: list[dict[str, Any]] = field(default_factory=list)
    not_captured: list[dict[str, Any]] = field(default_factory=list)
    warnings: list[dict[str, Any]] = field(default_factory=list)  # why it is partial
    limits: dict[str, Any] = field(default_factory=dict)  # those that it reached
    skipped_links: list[dict[str, Any]] = field(default_factory=list)
    redactions: int = 0

    def end(self, outcome: Outcome, cause: str | None = None, detail: str | None = None) -> None:
        self.outcome, self.cause, self.detail = outcome, cause, detail

    @property
    def folder(self) -> str:
        return f"page-{self.number:03}"


class Package:
    def __init__(self, out: Path, now: Callable[[], float]) -> None:
        self.folder = Path(tempfile.mkdtemp(".partial", f"{out.name}.", out.parent))
        self.pages: list[Page] = []
        self.warc = Warc(self._path(layout.WARC))
        self._custody = self._path(layout.CUSTODY)
        self._now = now
        self._omitted: set[tuple[int, str, str]] = set()
        self.entries = 0
        self.last_link = layout.FIRST_LINK

    def time(self) -> str:
        return layout.as_time(self._now())

    def log(self, event: str, **facts: Any) -> None:
        """Add a line to the custody log. Each holds the hash of the line before."""
        self.entries += 1
        entry = {"n": self.entries, "previous": self.last_link, "time": self.time(), "event": event}
        line = layout.as_line(entry | facts)
        with self._custody.open("ab") as file:
            file.write(line)
        self.last_link = layout.sha256(line)

    def write(self, name: str, data: bytes) -> None:
        self._path(name).write_bytes(data)

    def keep(self, page: Page, name: str, data: bytes) -> None:
        path = f"{page.folder}/{name}"
        self.write(path, data)
        page.artifacts[path] = layout.sha256(data)
        self.log("artifact", page=page.number, path=path, sha256=page.artifacts[path])

    def keep_shared(self, folder: str, suffix: str, data: bytes) -> str:
        """Store once what many pages have in common. Returns its path."""
        digest = layout.sha256(data)
        path = f"{folder}/{digest[:16]}{suffix}"
        if not self._path(path).exists():
            self.write(path, data)
            self.log("artifact", path=path, sha256=digest)
        return path

    def omit(self, page: Page, url: str, cause: str, detail: str | None = None) -> None:
        """Note something that the page has or asked for, and that the package lacks."""
        if len(page.not_captured) >= limits.PAGE_OMISSIONS:
            url, cause, detail = page.url, "limit", "further omissions are not listed"
        url = url[:2100]
        if (page.number, url, cause + (detail or "")) not in self._omitted:
            self._omitted.add((page.number, url, cause + (detail or "")))
            page.not_captured.append({"url": url, "cause": cause, "detail": detail})
            self.log("not captured", page=page.number, **page.not_captured[-1])

    def close_page(self, page: Page, software: dict[str, Any]) -> None:
        page.finished_at = self.time()
        self.keep(page, "context.json", layout.as_json(asdict(page) | {"software": software}))
        ending = {"outcome": page.outcome, "cause": page.cause, "detail": page.detail}
        self.log("page ended", page=page.number, url=page.url, **ending)

    def flush(self, page: Page) -> None:
        """Make a finished page outlast a power cut."""
        for name in (layout.WARC, layout.CUSTODY, *page.artifacts):
            with self._path(name).open("rb") as file:
                os.fsync(file.fileno())

    def _path(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        return path
