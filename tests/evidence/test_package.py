"""One job over TLS with a timestamp: what its package holds."""

import gzip
import html
import os
import re
import shutil
import ssl
import struct
import subprocess
import sys

import pytest
import trustme

from aubebot.evidence import layout
from tests.evidence.authority import StampingAuthority
from tests.evidence.package import Package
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
    with Web() as web, StampingAuthority(folder) as stamps:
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
        robot.env |= {"SSL_CERT_FILE": str(folder / "ca.pem"), "AUBEBOT_TIMESTAMP_URL": stamps.url}
        robot.env["AUBEBOT_TIMESTAMP_CA"] = str(stamps.root)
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
    assert taken.files["page-004/document.html.txt"] == WALL.encode()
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
    shutil.copy(taken.path.parent / "root.pem", tmp_path / "authority.pem")
    printed = subprocess.check_output(["sh", "-ec", steps], cwd=tmp_path, text=True)
    assert taken.job["signer"] in printed and "Verification: OK" in printed


def test_the_pdf_is_beside_it_and_the_timestamp_is_checked(taken):
    assert taken.path.with_suffix(".pdf").read_bytes() == taken.files[layout.PDF]
    verdict = taken.robot.json("verify", taken.path)
    assert verdict["timestamp"] == "checked" and verdict["signer_known"]
    assert verdict["report_sha256"] == layout.sha256(taken.files[layout.PDF])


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
