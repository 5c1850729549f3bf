"""An SVG made from a figure alone: a ring for a share, and discs to count for anything else."""

import math
import textwrap
from decimal import Decimal
from xml.sax.saxutils import escape

from aubebot.newsroom.drafts.figures import Figure
from aubebot.newsroom.drafts.style import DEFAULT, Style

_TEXT_WIDTH, _WHOLE_WIDTH, _LEGEND_WIDTH = 570, 1040, 600
_CENTRE_X, _CENTRE_Y = 915, 305


def illustrate(figure: Figure, style: Style = DEFAULT) -> str:
    value, unit = figure.parts
    if unit == "%":
        value, unit = figure.text, ""
    if figure.low is not None or figure.as_typed:  # no one count can show it
        picture = ""
    elif figure.unit == "%" and 0 <= figure.value <= 100:
        picture = _ring(float(figure.value), style)
    else:
        picture = _marks(abs(figure.value), figure.unit, style)
    baseline = 330 if unit else 365
    width = _TEXT_WIDTH if picture else _WHOLE_WIDTH
    lines = textwrap.wrap(unit, max(22, len(unit) // 2 + 4), break_long_words=False)
    size = _fitting(max(lines, key=len, default=""), 72, width)
    unit_text = "".join(
        f'<text x="80" y="{440 + n * size * 1.2:.0f}" font-size="{size}" fill="{style.accent}">'
        f"{escape(line)}</text>\n"
        for n, line in enumerate(lines)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1200 630" width="1200" height="630" '
        'role="img" font-family="Helvetica, Arial, sans-serif">\n'
        f"<title>{escape(figure.text)}</title>\n"
        f'<rect width="1200" height="630" fill="{style.background}"/>\n'
        f'<rect x="80" y="120" width="96" height="10" fill="{style.accent}"/>\n'
        f'<text x="80" y="{baseline}" font-size="{_fitting(value, 190, width)}" '
        f'font-weight="700" fill="{style.foreground}">{escape(value)}</text>\n'
        f"{unit_text}{picture}\n</svg>\n"
    )


def as_png(svg: str) -> bytes:
    """In a font of our own, since a server may have none and the figure would then be left out."""
    import font_roboto
    from resvg_py import svg_to_bytes

    fonts = [font_roboto.font_files[name] for name in ("Roboto", "RobotoBold")]
    return svg_to_bytes(svg, skip_system_fonts=True, font_files=fonts, sans_serif_family="Roboto")


def _fitting(text: str, largest: int, width: int) -> int:
    return min(largest, int(width / (0.66 * max(1, len(text)))))


def _ring(percent: float, style: Style) -> str:
    radius = 170
    around = 2 * math.pi * radius
    ring = f'<circle cx="{_CENTRE_X}" cy="{_CENTRE_Y}" r="{radius}" fill="none" stroke-width="64"'
    return (
        f'{ring} stroke="{style.foreground}" opacity=".14"/>\n{ring} stroke="{style.accent}" '
        f'stroke-dasharray="{around * percent / 100:.1f} {around:.1f}" '
        f'transform="rotate(-90 {_CENTRE_X} {_CENTRE_Y})"/>'
    )


def _marks(value: Decimal, unit: str, style: Style) -> str:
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
        f'r="{0.4 * step * math.sqrt(min(1, count - n)):.1f}" fill="{style.accent}"/>'
        for n in range(math.ceil(count))
    ]
    if each != 1 and discs:
        one = "un disque :" if style.language == "fr" else "one disc:"
        legend = f"{one} {Figure(each, unit, []).text}"
        discs.append(
            f'<text x="{_CENTRE_X}" y="555" font-size="{_fitting(legend, 26, _LEGEND_WIDTH)}" '
            f'text-anchor="middle" fill="{style.foreground}">{escape(legend)}</text>'
        )
    return "\n".join(discs)
