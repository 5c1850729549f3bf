"""The report that a person reads, in the job's language."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from cryptography import x509

from aubebot.evidence import layout

_DATA = files("aubebot.evidence")


def wording(language: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"report-{language}.toml").read_text("utf-8"))


def report(summary: dict[str, Any], hashes: dict[str, str], folder: Path) -> bytes:
    def chain(name: str) -> list[x509.Certificate]:
        return x509.load_pem_x509_certificates((folder / name).read_bytes())

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string((_DATA / "report.html").read_text("utf-8"))
    words = wording(summary["language"])
    page = template.render(job=summary, hashes=hashes, t=words, chain=chain, layout=layout)
    return page.encode(errors="replace")
