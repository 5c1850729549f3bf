"""An SVG made from a figure alone: a ring for a share, and discs to count for anything else."""

import math
from decimal import Decimal
from xml.sax.saxutils import escape

from aubebot.newsroom.drafts.figures import Figure
from aubebot.newsroom.drafts.numbers import in_french

_NIGHT, _DIM, _SUN, _PAPER = "#14213d", "#2c3a5c", "#fca311", "#fdf8ef"
_TEXT_WIDTH = 570
_CENTRE_X, _CENTRE_Y = 915, 305


def illustrate(figure: Figure) -> str:
    value, unit = in_french(figure.value, figure.unit)
    if figure.unit == "%" and 0 <= figure.value <= 100:
        value, unit, picture = figure.text, "", _ring(float(figure.value))
    else:
        picture = _marks(abs(figure.value), figure.unit)
    baseline = 330 if unit else 365
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1200 630" width="1200" height="630" '
        'role="img" font-family="Helvetica, Arial, sans-serif">\n'
        f"<title>{escape(figure.text)}</title>\n"
        f'<rect width="1200" height="630" fill="{_NIGHT}"/>\n'
        f'<rect x="80" y="120" width="96" height="10" fill="{_SUN}"/>\n'
        f'<text x="80" y="{baseline}" font-size="{_fitting(value, 190)}" font-weight="700" '
        f'fill="{_PAPER}">{escape(value)}</text>\n'
        f'<text x="80" y="440" font-size="{_fitting(unit, 72)}" fill="{_SUN}">'
        f"{escape(unit)}</text>\n"
        f"{picture}\n</svg>\n"
    )


def _fitting(text: str, largest: int) -> int:
    return min(largest, int(_TEXT_WIDTH / (0.66 * max(1, len(text)))))


def _ring(percent: float) -> str:
    radius = 170
    around = 2 * math.pi * radius
    ring = f'<circle cx="{_CENTRE_X}" cy="{_CENTRE_Y}" r="{radius}" fill="none" stroke-width="64"'
    return (
        f'{ring} stroke="{_DIM}"/>\n{ring} stroke="{_SUN}" '
        f'stroke-dasharray="{around * percent / 100:.1f} {around:.1f}" '
        f'transform="rotate(-90 {_CENTRE_X} {_CENTRE_Y})"/>'
    )


def _marks(value: Decimal, unit: str) -> str:
    """Up to a hundred discs, each worth a power of ten. The last is as full as what is left."""
    each = Decimal(10) ** (value.adjusted() - 1)
    if value == int(value) and value <= 100:
        each = Decimal(1)
    count = float(value / each)
    columns = max(1, math.ceil(math.sqrt(count)))
    step = 410 / max(columns, 2)
    left = _CENTRE_X - step * (columns - 1) / 2
    top = _CENTRE_Y - 15 - step * (math.ceil(count / columns) - 1) / 2
    discs = [
        f'<circle cx="{left + step * (n % columns):.1f}" cy="{top + step * (n // columns):.1f}" '
        f'r="{0.4 * step * math.sqrt(min(1, count - n)):.1f}" fill="{_SUN}"/>'
        for n in range(math.ceil(count))
    ]
    if each != 1 and discs:
        discs.append(
            f'<text x="{_CENTRE_X}" y="555" font-size="26" text-anchor="middle" fill="{_PAPER}">'
            f"un disque : {escape(Figure(each, unit, []).text)}</text>"
        )
    return "\n".join(discs)
