"""Lays pictures out on A4 sheets, over their text, so that the PDF can be searched."""

import base64
import html
import io
from collections.abc import Iterator

from PIL import Image

from aubebot.evidence.rendering.picture import Line, Picture

_WIDTH, _HEIGHT = 716, 1010  # CSS pixels inside the margins, and below the file's name
_NARROWEST = 700  # a phone's picture, or a panel's, is not enlarged to the sheet's width
_STYLE = """<!doctype html><meta charset=utf-8><style>
body { margin: 0; font: 10px sans-serif } section { break-inside: avoid }
p { margin: 0 0 4px; color: #555 } div { position: relative; overflow: hidden }
span, img { position: absolute } span { color: white; line-height: 1.15 } img { top: 0; left: 0 }
</style>"""


def as_html(title: str, pictures: dict[str, Picture]) -> str:
    sheets = (sheet for name, picture in pictures.items() for sheet in _sheets(name, picture))
    return f"{_STYLE}<title>{html.escape(title)}</title>{''.join(sheets)}"


def _sheets(name: str, picture: Picture) -> Iterator[str]:
    image, scale = picture.image(), picture.scale
    width, height = image.width / scale, image.height / scale
    zoom, top = _WIDTH / max(width, _NARROWEST), 0.0
    while height - top >= 1:
        bottom = min(top + _HEIGHT / zoom, height)
        if bottom < height:
            bottom = _between_lines(picture.lines, bottom)
        part = image.crop((0, round(top * scale), image.width, round(bottom * scale)))
        lines = "".join(_hidden(line, top) for line in picture.lines if top <= line.y < bottom)
        size = f"width: {width}px; height: {bottom - top}px"
        yield (
            f'<section><p>{name}</p><div style="zoom: {zoom}; {size}">{lines}'
            f'<img style="{size}" src="data:image/jpeg;base64,{_jpeg(part)}"></div></section>'
        )
        top = bottom


def _between_lines(lines: list[Line], lowest: float) -> float:
    """The lowest place near there at which a sheet can end without cutting a text."""
    near = [line for line in lines if line.y < lowest and line.y + line.height > lowest - 300]
    for y in range(int(lowest), int(lowest) - 300, -2):
        if not any(line.y < y < line.y + line.height for line in near):
            return y
    return lowest


def _hidden(line: Line, top: float) -> str:
    # Small enough to stay in its place, whatever the page's own font was.
    place = f"left: {max(line.x, 0)}px; top: {line.y - top}px; width: {line.width + 1}px"
    style = f"{place}; font-size: {line.font_size * 0.75}px"
    return f'<span style="{style}">{html.escape(line.text)}</span>'


def _jpeg(image: Image.Image) -> str:
    image.save(file := io.BytesIO(), "JPEG", quality=92, subsampling=0)
    return base64.b64encode(file.getvalue()).decode()
