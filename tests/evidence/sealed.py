"""Seals packages from made-up records, with no browser, and runs `verify` on them."""

import io
import time
from types import SimpleNamespace

from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.cli.verify import command
from aubebot.evidence import layout, limits
from aubebot.evidence import package as making
from aubebot.evidence.job import Job
from aubebot.evidence.sealing import seal
from tests.evidence.package import Package

KEY = Ed25519PrivateKey.generate()
SIGNER = layout.fingerprint(KEY.public_key())
_SOFTWARE = dict.fromkeys(("aubebot", "browser", "playwright", "scrapy", "python", "system"), "1")


def sealed(out, pages=({},), *, key=KEY, authority=None, clock_error=0, **arguments):
    """Each of `pages` has fields of a `Page`, and `pictures`, Pillow's images by file name."""
    package = making.Package(out, lambda: time.time() + clock_error)
    record = package.warc.add("warcinfo", package.time(), b"", {})
    package.warc.list_for_replay("http://shop.test/1", package.time(), record)
    package.log("job began", record=record)
    for number, given in enumerate(pages, 1):
        fields = {"url": f"http://shop.test/{number}", "outcome": "captured", "cause": None} | given
        pictures = fields.pop("pictures", {})
        package.pages.append(page := making.Page(number=number, **fields))
        package.keep(page, "dom.html", b"<p>Page %d" % number)
        for name, picture in pictures.items():
            picture.save(png := io.BytesIO(), "png", compress_level=1)
            package.keep(page, name, png.getvalue())
        package.close_page(page, _SOFTWARE)
    job = Job.from_arguments({"urls": "http://shop.test/1", "out": str(out)} | arguments)
    summary = job.as_json() | {
        "started_at": package.time(),
        "finished_at": package.time(),
        "complete": all(page.outcome != "failed" for page in package.pages),
        "user_agent": "ProvenaExtract/1.0",
        "software": _SOFTWARE,
        "limits": {name.lower(): value for name, value in vars(limits).items() if name.isupper()}
        | {"window": job.browser.window},
    }
    problems = seal(package, summary, key, authority, out)
    result = Package(out)
    result.problems = problems
    return result


def run_verify(path, *options, **environment):
    """As on a machine that has made no capture, unless `environment` names its home."""
    unset = {"AUBEBOT_HOME": str(path.parent / "no-home"), "AUBEBOT_TIMESTAMP_CA": None}
    arguments = [str(argument) for argument in (path, *options)]
    done = CliRunner().invoke(command, arguments, env=unset | environment, catch_exceptions=False)
    return SimpleNamespace(code=done.exit_code, text=done.output)
