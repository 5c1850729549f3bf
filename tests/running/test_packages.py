"""The wheel and the egg, each run by a Python that has the requirements but cannot see AubeBot."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.content import publish
from tests.support.robot import BIN, ROOT
from tests.support.web import wait_until

MARK = "AubeBot/packaged"


@pytest.fixture
def checkout(tmp_path):
    """A copy, whose robot can be told from the original by its User-Agent."""
    copy = tmp_path / "checkout"
    shutil.copytree(
        ROOT / "aubebot", copy / "aubebot", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in "pyproject.toml", "requirements.txt", "README.md", "scrapy.cfg", "setup.py":
        shutil.copy(ROOT / name, copy)
    policy = copy / "aubebot" / "policy" / "aubebot.toml"
    policy.write_text(policy.read_text().replace("AubeBot/", MARK))
    return copy


@pytest.fixture
def python(robot, tmp_path):
    robot.env.pop("PYTHONPATH", None)
    robot.env["no_proxy"] = "127.0.0.1"
    venv.create(tmp_path / "venv", symlinks=True)
    # A plain path: the .pth files in it, one of which finds the checkout, are not read.
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return tmp_path / "venv" / "bin" / "python"


def run(robot, folder, *command):
    done = subprocess.run(command, cwd=folder, env=robot.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_collected(robot, site):
    assert robot.statuses() == ["page", "feed"]
    assert [MARK in visit.headers["user-agent"] for visit in site.visits] == [True] * 4


def test_the_wheel_has_every_file_and_collects(robot, site, checkout, python, tmp_path):
    files = {str(f.relative_to(checkout)) for f in checkout.glob("aubebot/**/*") if f.is_file()}
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")
    run(robot, tmp_path, sys.executable, "-m", "pip", "wheel", *offline, checkout)
    (wheel,) = tmp_path.glob("*.whl")
    assert files - set(zipfile.ZipFile(wheel).namelist()) == set()
    run(robot, tmp_path, python, "-m", "pip", "install", *offline, "-I", "--no-compile", wheel)
    shutil.rmtree(checkout)
    robot.add(publish(site, short=1, long=1))
    run(robot, "/", python.with_name("aubebot"), "crawl")
    assert_collected(robot, site)


def test_an_egg_deployed_to_scrapyd_collects(robot, site, checkout, python, tmp_path):
    def ask(path, form=None):
        with suppress(OSError), build_opener(ProxyHandler({})).open(address + path, form) as answer:
            return json.load(answer)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}/"
    settings = checkout / "scrapy.cfg"
    settings.write_text(settings.read_text().replace(":6800", f":{port}"))
    (tmp_path / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.1")
    robot.add(publish(site, short=1, long=1))
    command = [python, "-m", "scrapyd", "--logfile=scrapyd.log"]
    with subprocess.Popen(command, cwd=tmp_path, env=robot.env) as scrapyd:
        try:
            wait_until(lambda: ask("daemonstatus.json"))
            assert json.loads(run(robot, checkout, BIN / "scrapyd-deploy"))["status"] == "ok"
            shutil.rmtree(checkout)
            spiders = ask("listspiders.json?project=aubebot")["spiders"]
            assert {"feeds"} <= set(spiders) <= {"feeds", "sites", "capture"}
            added = '{"scrapy.downloadermiddlewares.stats.DownloaderStats": 850}'
            job = f"project=aubebot&spider=feeds&source=1&setting=DOWNLOADER_MIDDLEWARES={added}"
            assert ask("schedule.json", f"{job}&setting=STATS_DUMP=1".encode())["status"] == "ok"
            wait_until(lambda: ask("daemonstatus.json")["finished"], 120)
        finally:
            scrapyd.terminate()
    (log,) = tmp_path.glob("logs/aubebot/feeds/*.log")
    assert "Items: 2 new" in log.read_text()
    assert "'downloader/response_status_count/200': 2" in log.read_text()
    assert_collected(robot, site)
