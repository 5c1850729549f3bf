"""dom.html: the page as it stood, in one file that runs nothing and asks for nothing."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urldefrag, urljoin

from playwright.async_api import Error

from aubebot.common.limits import MIB
from aubebot.evidence import limits
from aubebot.evidence.answers import File
from aubebot.evidence.rendering.frame import Frame
from aubebot.evidence.shortfalls import Shortfalls

# The markup has no script and no address left. This holds even if one was missed.
_POLICY = (
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
    "style-src 'unsafe-inline' data:; font-src data:; form-action 'none'\">"
)
_REFERENCE = re.compile(
    r"""(?ix)(?P<import>@import\s*)?
        (?:url\(\s*(?:"(?P<a>(?:\\.|[^"\\])*)"|'(?P<b>[^']*)'|(?P<c>[^'"()\s]*))\s*\)
          |(?(import)["'](?P<d>[^"']*)["']|(?!)))"""
)
_DEEPEST = 4  # of frames in frames, and of style sheets that import others
_NOTHING = "data:,"


class Dom:
    def __init__(self, files: Mapping[str, File], shortfalls: Shortfalls) -> None:
        self._files, self._shortfalls = files, shortfalls
        self._room = limits.DOM_FILE_BYTES

    async def of(self, frame: Frame, depth: int = 0) -> str:
        frozen = await frame.call("freeze")
        parts = [frozen["doctype"], _POLICY]
        for part in frozen["parts"]:
            if isinstance(part, str):
                parts.append(part)
            elif "frame" not in part:
                parts.append(self._filled(part, frozen["base"]))
            elif depth < _DEEPEST and (child := await frame.child(part["frame"])):
                with suppress(Error):  # it has gone
                    parts.append(html.escape(await self.of(child, depth + 1)))
        return "".join(parts)

    def _filled(self, part: dict[str, Any], base: str) -> str:
        if "file" in part:
            return html.escape(self._inlined(part["file"], base))
        if "style" in part:
            return html.escape(self._css(part["style"], base))
        if "sheet" in part:
            css = self._sheet(part["sheet"], 0)
        else:
            source = self._files.get(part.get("from") or "")
            css = self._css(part["css"], source.url if source else base)
        return re.sub(r"<(?=[A-Za-z/!?])", r"\\3c ", css)  # nothing in it may read as a tag

    def _sheet(self, url: str, depth: int) -> str:
        if depth > _DEEPEST or not (file := self._taken(url)):
            return ""
        return self._css(file.body.decode("utf-8-sig", "replace"), file.url, depth)

    def _css(self, css: str, base: str, depth: int = 0) -> str:
        def inlined(found: re.Match[str]) -> str:
            address = next(filter(None, found.group("a", "b", "c", "d")), "")
            if address.startswith(("#", "data:", "http://www.w3.org/")):  # the last, a namespace
                return found[0]
            if found["import"]:
                sheet = self._sheet(_absolute(address, base), depth + 1).encode(errors="replace")
                return f'@import url("{_as_address("text/css;charset=utf-8", sheet)}")'
            return f'url("{self._inlined(address, base)}")'

        # With no script, no custom element is ever defined.
        return _REFERENCE.sub(inlined, re.sub(r":defined\b", ":is(*)", css))

    def _inlined(self, address: str, base: str) -> str:
        if address.startswith("data:"):
            return address
        url, fragment = urldefrag(_absolute(address, base))
        if not (file := self._taken(url)):
            return _NOTHING
        is_sound = re.fullmatch(r"[\w.+-]+/[\w.+-]+", file.media_type)
        media_type = file.media_type if is_sound else mimetypes.guess_type(url)[0] or ""
        target = f"#{fragment}" if re.fullmatch(r"[\w-]+", fragment) else ""
        return _as_address(media_type, file.body) + target

    def _taken(self, url: str) -> File | None:
        if not (file := self._files.get(url)):
            return None
        if len(file.body) > self._room:
            self._shortfalls.omit(url, "limit", f"{limits.DOM_FILE_BYTES // MIB} MiB in dom.html")
            return None
        self._room -= len(file.body)
        return file


def _absolute(address: str, base: str) -> str:
    try:
        return urljoin(base, address.strip()).replace(" ", "%20")
    except ValueError:
        return ""


def _as_address(media_type: str, body: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(body).decode()}"
