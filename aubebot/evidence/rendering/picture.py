"""A picture that is put together from screens."""

import io
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from PIL import Image

_NO_SCREEN = "#e8e8e8"  # where no screen showed anything


class Box(NamedTuple):
    """In CSS pixels."""

    x: float
    y: float
    width: float
    height: float


class Line(NamedTuple):
    """A text, and where it is in a picture."""

    x: float
    y: float
    width: float
    height: float
    font_size: float
    text: str


@dataclass
class Picture:
    scale: float = 1  # pixels for each CSS pixel
    lines: list[Line] = field(default_factory=list)
    tiles: list[tuple[Image.Image, int, int]] = field(default_factory=list)  # later ones on top

    @property
    def size(self) -> tuple[int, int]:
        return (
            max(x + tile.width for tile, x, _ in self.tiles),
            max(y + tile.height for tile, _, y in self.tiles),
        )

    def add(self, screen: Image.Image, part: Box, x: float, y: float) -> None:
        """Put that part of a screen at `x` and `y`."""
        left, top = self._pixels(part.x), self._pixels(part.y)
        width = self._pixels(x + part.width) - self._pixels(x)
        height = self._pixels(y + part.height) - self._pixels(y)
        right, bottom = min(left + width, screen.width), min(top + height, screen.height)
        if right > left and bottom > top:
            tile = screen.crop((left, top, right, bottom))
            self.tiles.append((tile, self._pixels(x), self._pixels(y)))

    def with_unrolled(self, panel: Self, box: Box) -> Self:
        """This picture, made longer so that the panel at `box` shows all of its content."""
        whole, seam = self.image(), box.y + box.height * 0.75
        more = panel.size[1] / self.scale - box.height
        width, height = (pixels / self.scale for pixels in whole.size)
        lines = [line._replace(y=line.y + more * (line.y > seam)) for line in self.lines]
        lines += [line._replace(x=line.x + box.x, y=line.y + box.y) for line in panel.lines]
        longer = type(self)(self.scale, lines)
        longer.add(whole, Box(0, 0, width, seam), 0, 0)
        longer.add(whole, Box(0, seam, width, height - seam), 0, seam + more)
        x, y = self._pixels(box.x), self._pixels(box.y)
        longer.tiles += [(tile, x + left, y + top) for tile, left, top in panel.tiles]
        return longer

    def image(self) -> Image.Image:
        whole = Image.new("RGB", self.size, _NO_SCREEN)
        for tile, x, y in self.tiles:
            whole.paste(tile, (x, y))
        return whole

    def png(self) -> bytes:
        self.image().save(file := io.BytesIO(), "PNG", compress_level=3)
        return file.getvalue()

    def _pixels(self, length: float) -> int:
        return round(length * self.scale)
