"""Sets the HTML report on numbered sheets, with each picture whole.

Typst does it and not the browser, which is slower at it and may be gone when a job is sealed.
"""

import base64
import io
import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import lxml.html
import typst
from noto_cjk_sans_jp_regular import FONT_PATH
from PIL.Image import Image
from PIL.PngImagePlugin import PngImageFile

# In points, on the A4 sheet of report.typ. A picture's first part leaves room for its warning.
_WIDTH, _FIRST_HEIGHT, _HEIGHT = 480, 420, 660
_LARGEST_SCALE = 0.4  # points a pixel: a phone's picture is not blown up to the sheet's width
_CALM_ROWS = 4


@cache
def fonts() -> typst.Fonts:
    """Typst's own, the system's, and one for Chinese, Japanese and Korean, which servers lack."""
    return typst.Fonts(font_paths=[Path(str(FONT_PATH)).parent])


def as_pdf(report: bytes, home: Path) -> bytes:
    """`home` is the folder from which the report's pictures are addressed."""
    page = lxml.html.document_fromstring(report, lxml.html.HTMLParser(encoding="utf-8"))
    style = (files("aubebot.evidence") / "report.typ").read_bytes()
    with TemporaryDirectory(dir=home) as work:
        tree = json.dumps(_as_tree(page, home, Path(work)))
        compiler = typst.Compiler(root=work, font_paths=fonts(), sys_inputs={"report": tree})
        return cast(bytes, compiler.compile(style, pdf_tags=False))


def _as_tree(element: Any, home: Path, work: Path) -> dict[str, Any]:
    children = [element.text]
    for child in element:
        children += [_as_tree(child, home, work), child.tail]
    node = {"tag": element.tag, "class": "", "children": list(filter(None, children))}
    if element.tag == "img":
        node["parts"] = list(_parts(home / element.get("src"), work))
    return node | dict(element.attrib)


def _parts(path: Path, work: Path) -> Iterator[dict[str, Any]]:
    """Cut a picture into files that each fit on a sheet."""
    with PngImageFile(path) as picture:
        scale = min(_WIDTH / picture.width, _LARGEST_SCALE)
        top = 0
        while top < picture.height:
            bottom = _cut(picture, top, int((_HEIGHT if top else _FIRST_HEIGHT) / scale))
            name = f"{path.parent.name}-{path.stem}-{top}.svg"
            (work / name).write_text(_as_svg(picture.crop((0, top, picture.width, bottom))))
            yield {"file": name, "width": picture.width * scale, "height": (bottom - top) * scale}
            top = bottom


def _cut(picture: Image, top: int, room: int) -> int:
    """Where a part ends: between two lines of text, where a few rows of pixels are all alike."""
    if top + room >= picture.height:
        return picture.height
    for bottom in range(top + room, top + room * 7 // 8, -1):
        rows = picture.crop((0, bottom - _CALM_ROWS, picture.width, bottom)).tobytes()
        if rows == rows[: len(rows) // _CALM_ROWS] * _CALM_ROWS:
            return bottom
    return top + room


def _as_svg(part: Image) -> str:
    """Typst keeps a bare PNG unpacked in memory to the end: 115 MB for one long page."""
    part.save(png := io.BytesIO(), "png", compress_level=1)
    size = f'width="{part.width}" height="{part.height}"'
    data = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{data}"/></svg>'
