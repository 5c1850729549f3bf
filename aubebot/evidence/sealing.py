"""Turns a package's folder into a signed WACZ, which appears under its name whole or not at all."""

import hashlib
import os
import shutil
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.common.errors import AubeBotError
from aubebot.evidence import layout
from aubebot.evidence.package import Package
from aubebot.evidence.timestamp import Authority, TimestampError


def seal(
    package: Package,
    summary: dict[str, Any],
    key: Ed25519PrivateKey,
    authority: Authority | None,
    out: Path,
) -> str | None:
    """Returns why there is no timestamp, if one was wanted: the pages are worth keeping anyway."""
    url = authority and authority.url
    package.log("job ended", complete=summary["complete"], timestamp_authority=url)
    package.write(layout.INDEX, package.warc.index())
    package.write(layout.PAGES, _page_list(package))
    package.write(layout.PUBLIC_KEY, layout.as_pem(key.public_key()))
    summary = summary | {"signer": layout.fingerprint(key.public_key()), "timestamp_authority": url}
    names, manifest = _describe(package, summary)
    reply = problem = None
    if authority:
        try:
            reply = authority.stamp(hashlib.sha256(manifest).digest())
        except TimestampError as error:
            package.log("no timestamp", detail=(problem := str(error)))
            names, manifest = _describe(package, summary | {"timestamp_authority": None})
    stamp = (reply, key.sign(reply)) if reply else None
    signed = layout.seal(manifest, key.public_key(), key.sign(manifest), stamp)
    _publish(package.folder, names, manifest, signed, out)
    return problem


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
    from aubebot.evidence.report import report  # slow to import: let the browser close meanwhile

    pages = [asdict(page) | {"exchanges": len(page.exchanges)} for page in package.pages]
    custody = {"entries": package.entries, "last": package.last_link}
    summary = summary | {"custody": custody, "pages": pages}
    package.write(layout.SUMMARY, layout.as_json(summary))
    found = {str(path.relative_to(package.folder)) for path in package.folder.glob("*/*")}
    hashes = {name: _hash(package, name) for name in sorted(found - {layout.REPORT, layout.SUMS})}
    package.write(layout.REPORT, report(summary, hashes, package.folder))
    hashes[layout.REPORT] = _hash(package, layout.REPORT)
    package.write(layout.SUMS, "".join(f"{h}  {name}\n" for name, h in hashes.items()).encode())
    hashes[layout.SUMS] = _hash(package, layout.SUMS)
    title = " / ".join(filter(None, (summary["client"], summary["matter"]))) or pages[0]["url"]
    counts = {"pages": len(pages), "captured": sum(p["outcome"] == "captured" for p in pages)}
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
    shutil.rmtree(folder)
