"""aubebot verify"""

import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from aubebot.cli._shared import as_cell, json_option, print_json
from aubebot.common.errors import AubeBotError

if TYPE_CHECKING:
    from aubebot.evidence.verification import Verdict

_SHOWN = 100


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--key", metavar="PUBLIC", help="The signer's public key (PEM) or its fingerprint.")
@click.option(
    "--timestamp-ca",
    metavar="FILE",
    envvar="AUBEBOT_TIMESTAMP_CA",
    type=click.Path(path_type=Path),
    help="The timestamp authority's certificate.  [default: the system's authorities]",
)
@json_option
def command(file: Path, key: str | None, timestamp_ca: Path | None, as_json: bool) -> None:
    """Check an evidence package, with no database or network.

    Exits 1 if it was altered, is incomplete or has a false timestamp, and unless its signer is
    --key or, without --key, this installation.
    """
    from aubebot.evidence.timestamp import read_certificates
    from aubebot.evidence.verification import verify

    given = _fingerprint(key) if key is not None else None
    try:
        trusted = read_certificates(timestamp_ca) if timestamp_ca else None
    except AubeBotError as error:
        raise click.BadParameter(str(error), param_hint="--timestamp-ca") from None
    verdict = verify(file, given, trusted)
    known = verdict.signer is not None and verdict.signer == (given or _own_fingerprint())
    objection = _objection(verdict, known)
    if as_json:
        print_json({"passed": not objection, "signer_known": known} | asdict(verdict))
    else:
        lines = [objection or f"OK: all {verdict.files} files are as they were signed."]
        lines += _problems(verdict) if verdict.problems else _facts(verdict, known, bool(given))
        for line in lines:
            click.echo(as_cell(line)[:400].encode(errors="replace").decode())
    if objection:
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


def _own_fingerprint() -> str | None:
    from aubebot.common.config import Config
    from aubebot.common.keys import private_key
    from aubebot.evidence.layout import fingerprint

    try:
        return fingerprint(private_key(Config.read().home, "evidence", create=False).public_key())
    except AubeBotError:  # as on a client's machine
        return None


def _objection(verdict: "Verdict", signer_known: bool) -> str | None:
    """The gravest reason not to say OK."""
    if verdict.problems:
        return "FAILED: this is not the package as it was signed."
    if verdict.timestamp == "invalid":
        return "FAILED: the timestamp is not valid."
    if not signer_known:
        return "UNCONFIRMED: intact, signer unknown. Anybody can sign an altered copy."
    if verdict.evidence.get("complete") is not True:
        return "INCOMPLETE: nothing was altered, but the job was interrupted or a page failed."
    return None


def _problems(verdict: "Verdict") -> Iterator[str]:
    yield from verdict.problems[:_SHOWN]
    if len(verdict.problems) > _SHOWN:
        yield f"... and {len(verdict.problems) - _SHOWN} more"
    yield f"Signer:    {verdict.signer or 'no valid signature'}"


def _facts(verdict: "Verdict", signer_known: bool, key_given: bool) -> Iterator[str]:
    job = verdict.evidence
    for name in ("client", "matter"):
        if job.get(name):
            yield f"{name.title() + ':':11}{job[name]}"
    partial = f", {job['partial']} partial (see the report)" if job.get("partial") else ""
    incomplete = "" if job.get("complete") is True else "; the job is incomplete"
    yield f"Pages:     {job.get('captured')} of {job.get('pages')} captured{partial}{incomplete}"
    yield f"Sealed:    {verdict.created}, by the signer's own clock"
    stamp = {
        "none": "none",
        "checked": f"{verdict.stamped_at}, signed by {verdict.stamped_by}",
        "unchecked": "not checked, as its authority is unknown here: give --timestamp-ca FILE",
        "invalid": f"not valid: {verdict.timestamp_fault}",
    }
    yield f"Timestamp: {stamp[verdict.timestamp]}"
    if verdict.report_sha256:
        yield f"PDF:       {verdict.report_sha256} is the SHA-256 of a true copy of the report"
    yield f"Signer:    {verdict.signer}"
    if not signer_known:
        yield "Get the operator's key or fingerprint by another route, and give it as --key."
    else:
        yield "That is the key given." if key_given else "That is this installation's own key."
