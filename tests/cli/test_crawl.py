import csv
import gzip
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.content import LONG_TEXT, PAID, article, entry, feed, publish
from tests.support.robot import BIN
from tests.support.web import Reply, wait_until


def test_from_adding_a_source_to_rows(robot, site):
    url = publish(site, short=2, long=1)
    site["/articles/1"] = article(head=PAID)
    robot.cli("sources", "add", url)
    assert "Already there" in robot.cli("sources", "add", url + "#top").stdout
    assert site.visits == []
    log = robot.cli("crawl").stderr.splitlines()
    assert len(log) == 3
    assert log[-1].endswith(
        "Feeds: 1 read, 0 unchanged, 0 failed. Items: 3 new. Pages: 1 read, 1 paid, 0 waiting."
    )
    assert [s["name"] for s in robot.json("sources", "list")] == ["Harbour Gazette"]
    assert [item["title"] for item in robot.json("items")] == ["Report 3", "Report 2", "Report 1"]
    assert robot.cli("crawl", "--quiet").stderr == ""


@pytest.mark.parametrize("url", ["ftp://x.test/a", "http://", "http://ann:secret@x.test/", "a b"])
def test_a_bad_address_adds_nothing(robot, url):
    refused = robot.cli("sources", "add", "http://127.0.0.1/good", url, code=2)
    assert "secret" not in refused.stderr
    assert robot.json("sources", "list") == []


def test_one_bad_source_never_harms_another(robot, web):
    robot.set_policy(request_seconds=1)
    bomb = gzip.compress(bytes(40 * 1024 * 1024))
    faults = {
        "HTTP 404": Reply(status=404),
        "no valid HTTP answer": Reply(raw=b"\x00\x01 hello\r\n\r\n"),
        "cut short": Reply(raw=b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<rss"),
        "within 1 s": Reply(delay=30),
        "larger than": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "Content-Encoding": Reply("plain", headers={"Content-Encoding": "gzip"}),
        "without a Location": Reply(status=302),
        "only http and https": Reply(status=302, headers={"Location": "file:///etc/passwd"}),
    }
    for reply in faults.values():
        site = web.site()
        site["/feed.xml"] = reply
        robot.add(site.url("/feed.xml"))
    packed = gzip.compress(feed([entry(1, text=LONG_TEXT)]).body.encode())
    site["/good.xml"] = Reply(packed, headers={"Content-Encoding": "gzip"})
    robot.add(site.url("/good.xml"))
    robot.crawl()
    errors = robot.column("SELECT last_error FROM sources ORDER BY id")
    assert [cause for cause, error in zip(faults, errors, strict=False) if cause not in error] == []
    assert (errors[-1], robot.statuses()) == (None, ["feed"])


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("AUBEBOT_DATABASE_URL", "postgresql://a:hunter2@127.0.0.1:1/b", "Cannot connect"),
        ("AUBEBOT_DATABASE_URL", "postgres:/a:hunter2@b", "not a PostgreSQL URL"),
        ("AUBEBOT_POLICY", "missing.toml", "cannot read"),
        ("AUBEBOT_POLICY", "provena", "does not allow the spider feeds"),
        ("AUBEBOT_TRUSTED_NETWORKS", "everything", "AUBEBOT_TRUSTED_NETWORKS"),
    ],
)
def test_a_bad_set_up_gets_one_message_and_no_request(robot, site, name, value, message):
    robot.add(publish(site, long=1))
    robot.env[name] = value
    (line,) = robot.crawl(code=1).stderr.splitlines()
    assert message in line
    assert "hunter2" not in line
    assert site.visits == []


def test_no_sources(robot):
    assert "aubebot sources add" in robot.crawl(code=1).stderr


def test_a_database_keeps_to_one_robot(robot, site):
    robot.add(publish(site, long=1))
    robot.crawl()
    assert (
        "belongs to the robot AubeBot" in robot.crawl("-s", "AUBEBOT_POLICY=praha-x", code=1).stderr
    )
    assert len(site.visits) == 3


def test_a_run_listens_on_no_port(robot, site):
    site["/robots.txt"] = Reply(delay=60)
    robot.add(site.url("/feed.xml"))
    run = robot.start_crawl()
    wait_until(lambda: site.visits)
    process = Path("/proc", str(run.pid))
    held = {str(link.readlink()) for link in (process / "fd").iterdir()}
    sockets = [row.split() for row in (process / "net/tcp").read_text().splitlines()[1:]]
    assert [row[3] for row in sockets if f"socket:[{row[9]}]" in held] == ["01"]  # established


def test_a_terminal_shows_progress(robot, site):
    robot.add(publish(site, long=1))
    screen, terminal = pty.openpty()
    subprocess.run([BIN / "aubebot", "crawl"], env=robot.env, stderr=terminal, check=True)
    assert b"\r\x1b[K[3 requests]" in os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "aubebot", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [
        name for name in ("scrapy", "psycopg", "lxml", "numpy") if f" {name}\n" in imports
    ] == []


def test_a_csv_export_keeps_a_formula_as_text(robot, site, tmp_path):
    site["/feed.xml"] = feed([entry(1, title="=1+1", text=LONG_TEXT)])
    robot.add(site.url("/feed.xml"))
    robot.cli("crawl", "-O", "new.csv")
    with (tmp_path / "new.csv").open() as file:
        assert [row["title"] for row in csv.DictReader(file)] == ["'=1+1"]


def test_a_damaged_signing_key_is_one_message(robot, site, tmp_path):
    robot.set_policy(sign_requests=True)
    robot.add(publish(site, long=1))
    (tmp_path / "home/keys").mkdir(parents=True)
    (tmp_path / "home/keys/requests.pem").write_text("not a key")
    (line,) = robot.crawl(code=1).stderr.splitlines()
    assert ("requests.pem" in line, site.visits) == (True, [])
