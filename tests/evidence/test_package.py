"""One job over TLS with a timestamp: what its package holds, and what `verify` makes of changes."""

import base64
import gzip
import html
import json
import os
import random
import re
import shutil
import ssl
import struct
import subprocess
import sys
import zipfile

import pytest
import trustme
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from aubebot.common.errors import AubeBotError
from aubebot.evidence import layout
from aubebot.evidence.verification import verify
from tests.evidence.package import Package, timestamp_authority, write_zip
from tests.support.robot import BIN, Robot
from tests.support.web import Reply, Web, redirect

HOME = """<!doctype html><title>Loja &lt;b&gt;</title><link rel=stylesheet href=/style.css>
<h1>Promoção</h1><p id=late></p><img src=/forbidden.png><img src=/no/logo.png>
<a href=/terms.pdf>a</a> <a href=/no/page>b</a> <a href=/wall>c</a> <a href=/fifth>d</a>
<a href=http://127.0.0.1:1/>e</a><div style="height: 5000px"></div><img loading=lazy src=/lazy.svg>
<script>setTimeout(() => late.textContent = "by " + "script", 600)</script>"""
STYLE = gzip.compress(b"h1 { color: #b00 }")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><circle r="99"/></svg>'
PDF = b"%PDF-1.4 \xff\x00 as it came"
WALL = '<h1>Checking</h1><script>document.write("r" + "an")</script><script src=/solve.js></script>'
GAP = 0.3


@pytest.fixture(scope="module")
def taken(server, tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("capture"), trustme.CA()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.1.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    robot = Robot(folder, server.new_database(), "provena")
    with Web() as web, timestamp_authority(folder) as stamps:
        site = web.site(tls=tls)
        site["/robots.txt"] = f"User-agent: *\nDisallow: /no/\nCrawl-delay: {GAP}\n"
        site["/"] = redirect("/home")
        site["/home"] = Reply(HOME, headers={"x-ODD-Case": "caf\xe9", "Set-Cookie": "visit=1"})
        site["/style.css"] = Reply(
            b"%x\r\n%s\r\n0\r\n\r\n" % (len(STYLE), STYLE),
            headers={"Content-Type": "text/css", "Content-Encoding": "gzip"}
            | {"Transfer-Encoding": "chunked", "Content-Length": None},
        )
        site["/lazy.svg"] = Reply(SVG, headers={"Content-Type": "image/svg+xml"})
        site["/forbidden.png"] = Reply(status=403)
        site["/terms.pdf"] = Reply(PDF, headers={"Content-Type": "application/pdf"})
        site["/wall"] = Reply(WALL, 403, {"cf-mitigated": "challenge", "Refresh": "0"})
        robot.set_policy(wait_seconds=GAP / 3)  # a Crawl-delay is waited for all the same
        robot.env |= {"SSL_CERT_FILE": str(folder / "ca.pem"), "AUBEBOT_TIMESTAMP_URL": stamps}
        (folder / "job.toml").write_text(
            f'urls = ["{site.url()}"]\nout = "out.wacz"\ndepth = 1\nmax_pages = 4\n'
            'client = "Cliente <i>"\nmatter = "2027/1"\nregion = "São Paulo"\nlanguage = "pt"\n'
        )
        robot.crawl("-a", f"job={folder}/job.toml", "-a", "_job=1", spider="capture")
    package = Package(folder / "out.wacz")
    package.site, package.robot = site, robot
    yield package
    robot.close()


def test_the_scope_is_followed_with_the_crawl_delay_between_pages(taken):
    outcomes = [page["outcome"] for page in taken.pages]
    assert outcomes == ["captured", "captured", "withheld", "restricted"]
    visits = taken.site.visits
    assert sorted(taken.site.paths[3:-2]) == ["/forbidden.png", "/lazy.svg", "/style.css"]
    assert all(visits[n].start - visits[n - 1].end >= GAP for n in (1, 2, -2, -1))
    assert visits[-1].headers["cookie"] == "visit=1"
    lacking = {"/forbidden.png": "refused", "/no/logo.png": "disallowed", "/fifth": "limit"}
    assert taken.omissions() == {taken.site.url(path): why for path, why in lacking.items()}
    taken.robot.cli("audit")


def test_a_page_has_its_artifacts_and_context(taken):
    files, page = taken.files, taken.pages[0]
    assert b"by script" in files["page-001/dom.html"]
    assert struct.unpack(">II", files["page-001/screenshot.png"][16:24])[1] > 5000
    assert files["page-001/page.pdf"].startswith(b"%PDF")
    assert files["page-002/document.pdf"] == PDF
    assert page["server_address"] == "127.1.0.1" and page["source_address"].startswith("127.")
    assert files[page["certificates"]].count(b"BEGIN CERTIFICATE") == 2
    assert b"Disallow: /no/" in files[page["robots"][taken.site.url("")]["file"]]
    assert (taken.path.parent / "home/keys/evidence.pem").stat().st_mode & 0o777 == 0o600


def test_a_challenge_is_preserved_and_never_run(taken):
    assert taken.files["page-004/document.html"] == WALL.encode()
    dom = taken.files["page-004/dom.html"]
    assert b"/solve.js" in dom and b"ran" not in dom
    assert "page-004/screenshot.png" in taken.files


def test_every_exchange_is_kept_as_it_came(taken):
    asked = list(map(taken.site.url, taken.site.paths))
    assert list(taken.answers()) == asked
    assert [entry["url"] for entry in taken.custody if entry["event"] == "request"] == asked
    assert taken.answers()[taken.site.url("/style.css")][1] == gzip.decompress(STYLE)
    assert b"\r\nx-ODD-Case: caf\xe9\r\n" in gzip.decompress(taken.files[layout.WARC])


def test_the_reports_own_steps_verify_the_package(taken, tmp_path):
    report = taken.files[layout.REPORT].decode()
    assert "Relatório" in report and "Cliente &lt;i&gt;" in report and "Loja &lt;b&gt;" in report
    steps = html.unescape("\n".join(re.findall(r"(?s)<pre>(.*?)</pre>", report)))
    steps = steps.replace(
        "unzip -q package.wacz -d", f"{sys.executable} -m zipfile -e package.wacz"
    )
    shutil.copy(taken.path, tmp_path / "package.wacz")
    shutil.copy(taken.path.parent / "authority.pem", tmp_path)
    printed = subprocess.check_output(["sh", "-ec", steps], cwd=tmp_path, text=True)
    assert taken.job["signer"] in printed and "Verification: OK" in printed


def test_wacz_accepts_it(taken):
    if not (wacz := shutil.which("wacz", path=f"{BIN}:{os.environ['PATH']}")):
        pytest.skip("the wacz program is not installed")
    subprocess.run([wacz, "validate", "-f", taken.path], check=True)


def test_verify_needs_no_browser_crawler_or_database(taken, tmp_path):
    (tmp_path / "key.pem").write_text(taken.robot.cli("capture", "--print-key").stdout)
    bare = "import sys; sys.modules.update(playwright=None, scrapy=None, psycopg=None)\n"
    command = [sys.executable, "-c", bare + "from aubebot.cli import main; main()", "verify"]
    printed = subprocess.check_output([*command, taken.path, "--key", tmp_path / "key.pem"])
    assert printed.startswith(b"OK") and taken.job["signer"].encode() in printed


def problems(tmp_path, members, signer=None):
    return "\n".join(verify(write_zip(tmp_path / "altered.wacz", members), signer).problems)


def test_a_flipped_bit_in_any_member_is_named(taken, tmp_path):
    assert not problems(tmp_path, taken.files.items())
    chance = random.Random(0)
    for name, data in taken.files.items():
        for _ in range(60 if name == layout.SEAL else 3):
            flipped = bytearray(data)
            flipped[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
            assert name in problems(tmp_path, (taken.files | {name: bytes(flipped)}).items())


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_added_removed_and_reordered_parts_are_named(taken, tmp_path):
    members = list(taken.files.items())
    for name in taken.files:
        assert f"removed: {name}" in problems(tmp_path, [m for m in members if m[0] != name])
    assert "added: ../out" in problems(tmp_path, [*members, ("../out", b"")])
    assert "added: a second" in problems(tmp_path, [members[0], *members])
    assert "reordered" in problems(tmp_path, [members[1], members[0], *members[2:]])
    lines = taken.files[layout.CUSTODY].splitlines(keepends=True)
    lines[3:5] = lines[4], lines[3]
    swapped = taken.files | {layout.CUSTODY: b"".join(lines)}
    assert "entry 5 follows 3" in problems(tmp_path, swapped.items())


def test_a_package_signed_again_by_another_is_rejected_with_the_key(taken, tmp_path):
    forger, manifest = Ed25519PrivateKey.generate(), json.loads(taken.files[layout.MANIFEST])
    public = forger.public_key()
    manifest["evidence"] |= {"signer": layout.fingerprint(public), "timestamp_authority": None}
    raw = layout.as_json(manifest)
    seal = layout.seal(raw, public, forger.sign(raw), None)
    forged = taken.files | {layout.MANIFEST: raw, layout.SEAL: seal}
    assert not problems(tmp_path, forged.items())
    told = taken.robot.cli(
        "verify", tmp_path / "altered.wacz", "--key", taken.job["signer"], code=1
    )
    assert "another key" in told.stdout and layout.fingerprint(public) in told.stdout


def test_a_broken_or_swollen_zip_is_refused(taken, tmp_path):
    (tmp_path / "cut").write_bytes(taken.path.read_bytes()[:-500])
    with zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr(layout.MANIFEST, b"{}")
        bomb.filelist[0].file_size = 1 << 40
    for name, cause in (("cut", "not a whole zip"), ("bomb", "far more than its size")):
        with pytest.raises(AubeBotError, match=cause):
            verify(tmp_path / name)
    for junk in (b"[" * 100_000, b"null", b'{"resources": [1]}', base64.b64decode("//4=")):
        assert "changed" in problems(tmp_path, [(layout.MANIFEST, junk), (layout.SEAL, junk)])
