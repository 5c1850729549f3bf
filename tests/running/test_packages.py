"""The wheel and the egg, each run by a Python that has the requirements but cannot see AubeBot."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.content import pages_asked, publish
from tests.support.robot import BIN, ROOT
from tests.support.web import Reply, wait_until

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


class Node:
    """A scrapyd, with the checkout deployed to it."""

    def __init__(self, robot, python, checkout, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.address, self.folder = f"http://127.0.0.1:{port}/", folder
        folder.mkdir()
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.1")
        settings = checkout / "scrapy.cfg"
        settings.write_text(re.sub(r":\d+/", f":{port}/", settings.read_text()))
        command = [python, "-m", "scrapyd", "--logfile=scrapyd.log"]
        self.process = subprocess.Popen(command, cwd=folder, env=robot.env, start_new_session=True)

    def ask(self, path, form=None):
        opener = build_opener(ProxyHandler({}))
        with suppress(OSError), opener.open(self.address + path, form) as answer:
            return json.load(answer)

    def schedule(self, more=""):
        job = self.ask("schedule.json", f"project=aubebot&spider=feeds{more}".encode())
        assert job["status"] == "ok"
        return job["jobid"]

    def log_of(self, job):
        """Once it has ended."""
        wait_until(lambda: self.ask(f"status.json?job={job}")["currstate"] == "finished", 120)
        return (self.folder / f"logs/aubebot/feeds/{job}.log").read_text()

    def kill(self):
        """With its jobs, as when the machine is lost."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def start_node(robot, checkout, python, tmp_path):
    nodes = []

    def start_node():
        nodes.append(node := Node(robot, python, checkout, tmp_path / f"node{len(nodes)}"))
        wait_until(lambda: node.ask("daemonstatus.json"))
        assert json.loads(run(robot, checkout, BIN / "scrapyd-deploy"))["status"] == "ok"
        return node

    yield start_node
    for node in nodes:
        node.kill()


def test_an_egg_deployed_to_scrapyd_collects(robot, site, checkout, start_node):
    robot.add(publish(site, short=1, long=1))
    node = start_node()
    shutil.rmtree(checkout)
    spiders = node.ask("listspiders.json?project=aubebot")["spiders"]
    assert {"feeds"} <= set(spiders) <= {"feeds", "sites", "capture"}
    added = 'DOWNLOADER_MIDDLEWARES={"scrapy.downloadermiddlewares.stats.DownloaderStats": 850}'
    log = node.log_of(node.schedule(f"&source=1&setting={added}&setting=STATS_DUMP=1"))
    assert "Items: 2 new" in log
    assert "'downloader/response_status_count/200': 2" in log
    assert_collected(robot, site)


def test_a_second_node_stands_by_and_takes_over(robot, web, site, start_node):
    robot.set_policy(request_seconds=120)
    robot.add(publish(site, short=2))
    site["/articles/2"] = Reply(delay=120)
    first, second = start_node(), start_node()
    first.schedule()
    wait_until(lambda: "/articles/2" in site.paths)
    seen = len(site.visits)
    assert "The line is held by" in second.log_of(second.schedule())
    assert len(site.visits) == seen
    first.kill()
    assert "Pages: 1 read" in second.log_of(second.schedule())
    assert (pages_asked(site), web.most_sockets_open) == ([2, 1], 1)
    robot.cli("audit")
