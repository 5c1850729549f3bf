"""aubebot verify"""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from aubebot.cli._shared import as_cell, json_option, print_json

if TYPE_CHECKING:
    from aubebot.evidence.verification import Verdict

_SHOWN = 100


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--key", metavar="PUBLIC", help="The signer's public key (PEM) or its fingerprint.")
@json_option
def command(file: Path, key: str | None, as_json: bool) -> None:
    """Check an evidence package, with no database or network.

    Exits 1 if any part was altered, if it has another signer than --key, or if it is incomplete.
    """
    from aubebot.evidence.verification import verify

    verdict = verify(file, _fingerprint(key) if key is not None else None)
    passed = not verdict.problems and verdict.evidence.get("complete") is True
    if as_json:
        print_json({"passed": passed} | asdict(verdict))
    else:
        for line in _lines(verdict, passed, key is not None):
            click.echo(as_cell(line)[:400].encode(errors="replace").decode())
    if not passed:
        raise SystemExit(1)


def _fingerprint(key: str) -> str:
    from cryptography.exceptions import UnsupportedAlgorithm

    from aubebot.evidence.layout import fingerprint
    from aubebot.evidence.verification import public_key

    if re.fullmatch(r"[0-9a-fA-F]{64}", key):
        return key.lower()
    try:
        return fingerprint(public_key(Path(key).read_bytes()))
    except OSError as error:
        raise click.BadParameter(f"{key}: {error.strerror}", param_hint="--key") from None
    except (ValueError, UnsupportedAlgorithm):
        wanted = "an Ed25519 public key in PEM, as `aubebot capture --print-key` gives"
        raise click.BadParameter(f"{key} is not {wanted}", param_hint="--key") from None


def _lines(verdict: "Verdict", passed: bool, key_given: bool) -> list[str]:
    signer = f"Signer:    {verdict.signer or 'no valid signature'}"
    if problems := verdict.problems:
        more = [f"... and {len(problems) - _SHOWN} more"] if len(problems) > _SHOWN else []
        return [
            "FAILED: this is not the package as it was signed.",
            *problems[:_SHOWN],
            *more,
            signer,
        ]
    job = verdict.evidence
    stamp = "none"
    if verdict.stamped_at:
        stamp = f"{verdict.stamped_at} from {job.get('timestamp_authority')}"
        stamp += " (the report shows how to check the authority's signature)"
    return [
        f"OK: all {verdict.files} files are as they were signed."
        if passed
        else "INCOMPLETE: nothing was altered, but the job was interrupted or a page failed.",
        *(f"{name.title() + ':':11}{job[name]}" for name in ("client", "matter") if job.get(name)),
        f"Pages:     {job.get('captured')} of {job.get('pages')} captured",
        f"Sealed:    {verdict.created}, by the signer's clock",
        f"Timestamp: {stamp}",
        signer,
        "That is the key given."
        if key_given
        else "Anybody can sign a package: compare this with the operator's key, or use --key.",
    ]
