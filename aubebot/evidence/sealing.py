"""Turns a package's folder into a signed WACZ, which appears under its name whole or not at all."""

import hashlib
import itertools
import logging
import os
import shutil
import zipfile
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.common.errors import AubeBotError
from aubebot.evidence import layout, timestamp
from aubebot.evidence.authority import Authority
from aubebot.evidence.package import Package

logger = logging.getLogger(__name__)


def warm_up(authority: Authority | None) -> None:
    """Load what is slow to load, for a caller that has time to spare."""
    from aubebot.evidence import pdf, report

    report.template()
    pdf.fonts()
    if authority:
        timestamp.validator()


def seal(
    package: Package,
    summary: dict[str, Any],
    key: Ed25519PrivateKey,
    authority: Authority | None,
    out: Path,
) -> list[str]:
    """Returns what is lacking, such as a timestamp: the pages are worth keeping anyway."""
    url = authority and authority.url
    package.log("job ended", complete=summary["complete"], timestamp_authority=url)
    package.write(layout.INDEX, package.warc.index())
    package.write(layout.PAGES, _page_list(package))
    package.write(layout.PUBLIC_KEY, layout.as_pem(key.public_key()))
    summary = summary | {"signer": layout.fingerprint(key.public_key()), "timestamp_authority": url}
    names, manifest = _describe(package, summary)
    stamp, problems = None, []
    if authority:
        try:
            reply = authority.stamp(manifest, datetime.fromisoformat(summary["finished_at"]))
            stamp = reply, key.sign(reply)
        except timestamp.TimestampError as error:
            problems.append(f"The package has no timestamp: {error}.")
            package.log("no timestamp", detail=str(error))
            names, manifest = _describe(package, summary | {"timestamp_authority": None})
    signed = layout.seal(manifest, key.public_key(), key.sign(manifest), stamp)
    _publish(package.folder, names, manifest, signed, out)
    if layout.PDF not in names:
        problems.append(f"The package has no PDF: print {layout.REPORT} from it instead.")
    else:
        try:
            logger.info("The report to file is %s", _move_beside(package.folder / layout.PDF, out))
        except OSError as error:
            problems.append(f"{layout.PDF} could not be put beside the package: {error}.")
    shutil.rmtree(package.folder)
    return problems


def _page_list(package: Package) -> bytes:
    lines: list[Any] = [{"format": "json-pages-1.0", "id": "pages", "title": "All Pages"}]
    for page in package.pages:
        if page.status and page.final_url:
            url = page.final_url + "".join(page.url.partition("#")[1:])
            title = page.title or url
            lines.append({"id": page.folder, "url": url, "ts": page.answered_at, "title": title})
    return b"".join(map(layout.as_line, lines))


def _describe(package: Package, summary: dict[str, Any]) -> tuple[list[str], bytes]:
    """Write the files that describe the others. Returns all their names, and the manifest."""
    from aubebot.evidence import pdf, report

    for name in (layout.PDF, layout.REPORT, layout.SUMS):  # of an attempt with a timestamp
        (package.folder / name).unlink(missing_ok=True)
    pages = [asdict(page) | {"exchanges": len(page.exchanges)} for page in package.pages]
    custody = {"entries": package.entries, "last": package.last_link}
    summary = summary | {"custody": custody, "pages": pages}
    package.write(layout.SUMMARY, layout.as_json(summary))
    found = {str(path.relative_to(package.folder)) for path in package.folder.glob("*/*")}
    hashes = {name: _hash(package, name) for name in sorted(found)}

    def add(name: str, data: bytes) -> None:
        package.write(name, data)
        hashes[name] = layout.sha256(data)

    try:
        printed = report.report(summary, hashes, package.folder, printed=True)
        add(layout.PDF, pdf.as_pdf(printed, (package.folder / layout.REPORT).parent))
    except Exception as error:  # it must not cost the evidence
        logger.error("The PDF could not be made: %r", error)
    add(layout.REPORT, report.report(summary, hashes, package.folder))
    add(layout.SUMS, "".join(f"{digest}  {name}\n" for name, digest in hashes.items()).encode())
    title = " / ".join(filter(None, (summary["client"], summary["matter"]))) or pages[0]["url"]
    outcomes = Counter(page["outcome"] for page in pages)
    counts = {"pages": len(pages)} | {name: outcomes[name] for name in ("captured", "partial")}
    facts = ("client", "matter", "operator", "complete", "signer", "timestamp_authority", "custody")
    manifest = {
        "profile": "data-package",
        "wacz_version": "1.1.1",
        "title": title if summary["complete"] else f"INCOMPLETE: {title}",
        "created": summary["finished_at"],
        "software": f"AubeBot {summary['software']['aubebot']}",
        "evidence": {name: summary[name] for name in facts} | counts,
        "resources": [
            {
                "name": name.replace("/", "-"),
                "path": name,
                "type": "file",  # or a validator would check a preserved CSV as a table
                "hash": f"sha256:{digest}",
                "bytes": (package.folder / name).stat().st_size,
            }
            for name, digest in hashes.items()
        ],
    }
    return list(hashes), layout.as_json(manifest)


def _hash(package: Package, name: str) -> str:
    with (package.folder / name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _publish(folder: Path, names: list[str], manifest: bytes, signed: bytes, out: Path) -> None:
    draft = folder / "package.tmp"
    with draft.open("wb") as file:
        with zipfile.ZipFile(file, "w") as archive:  # uncompressed, so that a replay can seek
            for name in names:
                archive.write(folder / name, name)
            for name, data in ((layout.MANIFEST, manifest), (layout.SEAL, signed)):
                archive.writestr(zipfile.ZipInfo.from_file(folder / layout.SUMS, name), data)
        file.flush()
        os.fsync(file.fileno())
    try:
        out.touch(exist_ok=False)  # claims the name, also where there are no hard links
    except FileExistsError:
        raise AubeBotError(f"{out} has appeared meanwhile. The new package is {draft}.") from None
    draft.replace(out)


def _move_beside(original: Path, out: Path) -> Path:
    """`case.pdf` for `case.wacz`, or `case.2.pdf` and so on: nothing is overwritten."""
    suffixes = itertools.chain([".pdf"], (f".{n}.pdf" for n in itertools.count(2)))
    stem = out.name.removesuffix(".wacz")
    copy = next(p for s in suffixes if not os.path.lexists(p := out.with_name(stem + s)))
    copy.touch(exist_ok=False)
    return original.replace(copy)
