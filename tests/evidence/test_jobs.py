"""Credentials, limits, failures and jobs that are refused."""

import base64
import gzip
import itertools
import signal
import time

import pytest

from aubebot.common.errors import AubeBotError
from aubebot.evidence.job import Job
from aubebot.evidence.report import wording
from tests.evidence.package import Package
from tests.support.web import Reply, redirect, wait_until

PASSWORD, COOKIE, RENEWED = "correct horse", "first-session-0123", "second-session-4567"
BASIC = base64.b64encode(f"holder:{PASSWORD}".encode()).decode()


def test_secrets_go_to_their_origin_alone_and_are_kept_nowhere(robot, web, site, tmp_path):
    other = web.site(site.host)  # cookies alone would not tell these two apart
    echo = f"<p>{PASSWORD} {COOKIE} {BASIC}<img src=/hop><img src={other.url('/image')}>"
    headers = {"Content-Encoding": "gzip", "ETag": COOKIE, "Set-Cookie": f"id={RENEWED}; Path=/"}
    site["/"] = Reply(gzip.compress(echo.encode()), headers=headers)
    site["/hop"] = redirect(other.url(f"/hop?id={RENEWED}"))
    cookie = f"#HttpOnly_{site.host}\tFALSE\t/\tFALSE\t0\tid\t{COOKIE}\r\n"
    (tmp_path / "cookies.txt").write_text(cookie)
    (tmp_path / "job.toml").write_text(
        f'urls = ["{site.url()}"]\n[credentials]\nholder = "The client"\n'
        f'declaration = "This account is mine."\nusername = "holder"\npassword = "{PASSWORD}"\n'
        'cookie_file = "cookies.txt"'
    )
    told = robot.cli("capture", "job.toml", "--out", "out.wacz")

    sent = [(v.headers.get("authorization"), v.headers.get("cookie")) for v in site.visits]
    assert sent == [(None, None), *((f"Basic {BASIC}", f"id={c}") for c in (COOKIE, RENEWED))]
    package = Package(tmp_path / "out.wacz")
    elsewhere = [told.stderr, other.visits, robot.sql("SELECT * FROM requests"), package.answers()]
    kept = repr([*elsewhere, package.files, gzip.decompress(package.files["archive/data.warc.gz"])])
    assert len(other.visits) == 3 and "WARNING" not in told.stderr
    assert not [secret for secret in (PASSWORD, COOKIE, RENEWED, BASIC) if secret in kept]
    assert b"This account is mine." in package.files["evidence/report.html"]
    assert any("body" in entry.get("redacted", ()) for entry in package.custody)


def test_limits_and_failures_leave_a_package_marked_incomplete(robot, web, site, tmp_path):
    def drip():
        while True:
            yield b"<p>more"
            time.sleep(0.1)

    busy = web.site()
    site["/endless"] = """<body style="height: 2000px"><script>
        onscroll = () => document.body.style.height = scrollY + 2000 + "px"</script>"""
    site["/greedy"] = "".join(f"<img src=/{n}.png>" for n in range(9))
    site["/stub"] = "<script>location = '/elsewhere'</script><p>Moved"
    site["/drip"], site["/dead"], site["/loop"] = Reply(drip()), Reply(raw=b""), redirect("/loop")
    site["/gone"], busy["/"] = Reply("<p>Gone", 404), Reply("Wait", 429, {"Retry-After": 600})
    site["/down"] = Reply("<script src=/solve.js></script>", 503)
    paths = ("/endless", "/greedy", "/stub", "/gone", "/drip", "/dead", "/loop", "/down")
    urls = " ".join([*map(site.url, paths), busy.url(), busy.url("/next")])
    robot.set_policy(request_seconds=2)
    robot.env["AUBEBOT_TIMESTAMP_URL"] = site.url("/no-authority")
    arguments = (f"urls={urls}", f"out={tmp_path}/out.wacz", "page_requests=5", "page_seconds=20")
    options = itertools.chain(*(("-a", argument) for argument in arguments))
    assert "no timestamp" in robot.crawl(*options, spider="capture", code=1).stderr

    package = Package(tmp_path / "out.wacz")
    outcomes = [page["outcome"] for page in package.pages]
    assert outcomes == ["partial"] * 3 + ["captured"] + ["failed"] * 4 + ["restricted", "failed"]
    reached = [page["limits"] for page in package.pages[:3]]
    assert (
        reached[0] and reached[0].items() <= {"picture_height": 30_000, "page_seconds": 20}.items()
    )
    assert reached[1:] == [{"page_requests": 5}, {}]
    assert sum(path.endswith(".png") for path in site.paths) == 4
    assert package.omissions(2) == {site.url("/elsewhere"): "navigation"}
    assert b"<p>Moved</p>" in package.files["page-003/dom.html"]
    assert package.answers()[site.url("/drip")][1].startswith(b"<p>more")
    assert (site.paths.count("/dead"), site.paths.count("/loop")) == (1, 6)
    assert "/solve.js" not in site.paths and "page-008/screenshot.png" in package.files
    assert busy.paths == ["/robots.txt", "/"]
    assert robot.cli("verify", "out.wacz", code=1).stdout.startswith("INCOMPLETE")


def test_a_page_that_asks_again_costs_the_site_nothing_more(robot, site, tmp_path):
    site["/"] = """<script>(async () => {
        for (const path of ["/banned", "/moved", "/gated", "/banned", "/moved", "/gated"])
            document.title += await fetch(path).then(answer => answer.text(), () => "-")
        })()</script>"""
    site["/robots.txt"] = "User-agent: *\nDisallow: /no"
    site["/banned"], site["/moved"], site["/new"] = redirect("/no"), redirect("/new"), "N"
    # It sets a cookie and redirects to itself, so this one must be asked for a second time.
    gate = Reply(status=302, headers={"Location": "/gated", "Set-Cookie": "seen=1"})
    site["/gated"] = lambda visit: "G" if "cookie" in visit.headers else gate
    robot.cli("capture", site.url(), "--out", "out.wacz", code=1)

    assert site.paths == ["/robots.txt", "/", "/banned", "/moved", "/new", "/gated", "/gated"]
    assert Package(tmp_path / "out.wacz").pages[0]["title"] == "-NG-NG"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_job_that_is_cut_off_keeps_its_pages(robot, site, tmp_path, how):
    site["/1"], site["/2"] = "<p>One", Reply("<p>Two", delay=2)
    urls = " ".join(site.url(f"/{n}") for n in (1, 2, 3))
    out = tmp_path / "out.wacz"
    process = robot.start_crawl("-a", f"urls={urls}", "-a", f"out={out}", spider="capture")
    wait_until(lambda: site.visits_to("/2"))
    process.send_signal(how)
    assert "Traceback" not in process.communicate(timeout=120)[1] or how == signal.SIGKILL
    assert process.returncode != 0 and "/3" not in site.paths
    if how == signal.SIGKILL:
        assert not out.exists() and list(tmp_path.glob("*.partial/page-001/screenshot.png"))
    else:
        assert "page-001/screenshot.png" in Package(out).files
        assert robot.cli("verify", out, code=1).stdout.startswith("INCOMPLETE")


def test_nothing_is_sent_for_a_job_that_may_not_run(robot, site, tmp_path):
    (tmp_path / "old.wacz").write_text("evidence")
    told = robot.cli("capture", site.url(), "--out", "old.wacz", code=1)
    assert "never overwritten" in told.stderr and (tmp_path / "old.wacz").read_text() == "evidence"
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    assert "does not allow" in robot.cli("capture", site.url(), "--out", "new", code=1).stderr
    assert not site.visits


def test_a_browser_that_does_not_start_is_named_and_leaves_nothing(robot, site, tmp_path):
    robot.env["AUBEBOT_CHROMIUM"] = "false"
    assert "does not start" in robot.cli("capture", site.url(), "--out", "out", code=1).stderr
    assert not list(tmp_path.glob("out*")) and "/" not in site.paths


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("depth = 1", "must state its max_pages"),
        ("clinet = 'x'", "Did you mean client"),
        ("language = 'fr'", "en or pt"),
        ("timezone = 'Sao Paulo'", "such as America/Sao_Paulo"),
        ("browser_language = 'Portuguese'", "such as pt-BR"),
        ("screen = 'tablet'", "desktop or phone"),
        ("graphql_queries = 'maybe'", "true or false"),
        ("wait_seconds = 120", "less than page_seconds"),
        ("follow = ['/orders/*']", "needs a depth"),
        ("follow = ['orders']", "paths or addresses"),
        ("[credentials]\nusername = 'a'\npassword = 'b'", "written `declaration`"),
    ],
)
def test_a_bad_job_names_its_fault(tmp_path, lines, cause):
    job = tmp_path / "job.toml"
    job.write_text(f"\ufeffurls = ['example.org']\r\nout = 'out.wacz'\r\n{lines}")
    with pytest.raises(AubeBotError, match=cause):
        Job.from_arguments({"job": str(job)})


def test_both_languages_have_every_phrase():
    def shape(words):
        return {
            k: len(v) if type(v) is list else type(v) is dict and set(v) for k, v in words.items()
        }

    assert shape(wording("pt")) == shape(wording("en"))
