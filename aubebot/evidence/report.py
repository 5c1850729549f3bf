"""The report that a person reads, in the job's language. The PDF is set from the same template."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from typing import Any

import jinja2
from cryptography import x509

from aubebot.common.limits import MIB
from aubebot.evidence import layout

_DATA = files("aubebot.evidence")
# Characters that show nothing, or would reverse the text around them.
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# On paper the pages share this many rows of omissions and links, and each gets a few at least.
_PRINTED_ROWS, _FEW_ROWS = 2000, 10
_PRINTED_PICTURE_BYTES = 128 * MIB  # the PDF is made in memory, which takes several times as much


@cache
def wording(language: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"report-{language}.toml").read_text("utf-8"))


@cache
def template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string((_DATA / "report.html").read_text("utf-8"))


def report(
    summary: dict[str, Any], hashes: dict[str, str], folder: Path, printed: bool = False
) -> bytes:
    def chain(name: str) -> list[x509.Certificate]:
        return x509.load_pem_x509_certificates((folder / name).read_bytes())

    of_pages = dict.fromkeys(name for page in summary["pages"] for name in page["artifacts"])
    pictures = [name for name in of_pages if name.endswith(".png") and "/document." not in name]
    totals = accumulate((folder / name).stat().st_size for name in pictures)
    fits = [not printed or total <= _PRINTED_PICTURE_BYTES for total in totals]
    page = template().render(
        job=summary,
        hashes=hashes,
        other_files=[name for name in hashes if name not in of_pages],
        pictures=dict(zip(pictures, fits, strict=True)),
        rows=max(_FEW_ROWS, _PRINTED_ROWS // len(summary["pages"])) if printed else None,
        t=wording(summary["language"]),
        chain=chain,
        layout=layout,
    )
    return _CONTROLS.sub("\ufffd", page).encode(errors="replace")
