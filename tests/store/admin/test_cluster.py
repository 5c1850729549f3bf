import os
import pwd
import re
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest

from aubebot.common.errors import AubeBotError
from aubebot.store.admin.cluster import Cluster
from tests.support.robot import BIN, ROOT, clean_environment
from tests.support.web import wait_until


@pytest.fixture(params=["it's a home", "long-" * 25])
def cluster(request, tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("h") / request.param)
    yield cluster
    cluster.stop()


def aubebot(cluster, *arguments):
    """Under an environment as empty as cron's."""
    env = {"AUBEBOT_HOME": str(cluster.home), "PYTHONPATH": str(ROOT)}
    return subprocess.Popen([BIN / "aubebot", *arguments], env=env, stdout=-1, text=True)


def test_it_is_made_once_stays_private_and_comes_back_after_a_reboot(cluster):
    first_uses = [aubebot(cluster, "sources", "add", f"127.0.0.1/{n}") for n in range(3)]
    assert [use.wait(120) for use in first_uses] == [0, 0, 0]
    with psycopg.connect(aubebot(cluster, "db", "url").communicate()[0].strip()) as db:
        assert db.execute("SHOW listen_addresses").fetchone() == ("",)
    assert stat.S_IMODE(cluster.sockets.stat().st_mode) == 0o700

    pid_file = cluster.data / "postmaster.pid"
    pid, *rest = pid_file.read_text().splitlines(keepends=True)
    os.kill(int(pid), signal.SIGQUIT)
    wait_until(lambda: not pid_file.exists())
    pid_file.write_text("".join([f"{os.getpid()}\n", *rest]))  # the pid is now another's
    count = ("db", "shell", "-Atc", "SELECT count(*) FROM sources")
    assert aubebot(cluster, *count).communicate()[0] == "3\n"
    assert aubebot(cluster, "db", "stop").communicate()[0] == "Stopped.\n"
    assert not pid_file.exists()


def test_tcp_opens_for_editors_alone_and_a_taken_port_stops_no_crawl(tmp_path):
    cluster = Cluster(tmp_path / "home")
    try:
        saved_url = cluster.start()
        printed = aubebot(cluster, "db", "editor", "Zoé").communicate()[0]
        psycopg.connect(saved_url).close()
        url = re.search(r"psql (\S+)", printed)[1]
        password = re.search(r"password  (\S+)", printed)[1]
        cluster.stop()
        cluster.start()
        with psycopg.connect(url, password=password) as db:
            assert db.execute("SELECT count(*) FROM items").fetchone() == (0,)
            assert db.info.host == "127.0.0.1"
        for wrong in {"password": "no"}, {"dbname": "postgres"}, {"user": "aubebot"}:
            with pytest.raises(psycopg.OperationalError, match="FATAL"):
                psycopg.connect(url, **{"password": password} | wrong)
        assert password not in (cluster.folder / "log").read_text()

        cluster.stop()
        with socket.create_server(cluster.endpoint):
            assert aubebot(cluster, "sources", "list").wait(120) == 0
        assert aubebot(cluster, "db", "listen", "--off").wait(120) == 0
        with psycopg.connect(cluster.url) as db:
            assert db.execute("SHOW listen_addresses").fetchone() == ("",)
    finally:
        cluster.stop()


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests have run as an ordinary account")
def test_an_ordinary_account_has_a_cluster_of_its_own():
    nobody = pwd.getpwnam("nobody")
    # The account may not be able to read the checkout, so the code is loaded while still root.
    script = f"""
import os
from aubebot.common.config import Config
from aubebot.store import database, schema, sources
import encodings.idna, pathlib, shutil
home = pathlib.Path(os.environ["AUBEBOT_HOME"])
migrations = shutil.copytree(schema.files("aubebot.store.migrations"), home.parent / "migrations")
schema.files = lambda package: migrations
os.setgroups([]); os.setgid({nobody.pw_gid}); os.setuid({nobody.pw_uid})
sources.add_all(database.connect(Config.read()), [("http://127.0.0.1:1/feed", None, ())])
"""
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        cluster = Cluster(Path(folder, "home"))
        try:
            env = clean_environment() | {"AUBEBOT_HOME": str(cluster.home)}
            subprocess.run([sys.executable, "-c", script], env=env, check=True, timeout=120)
            assert cluster.data.stat().st_uid == nobody.pw_uid
            assert "127.0.0.1:1/feed" in aubebot(cluster, "sources", "list").communicate()[0]
        finally:
            cluster.stop()


def test_a_cold_start_on_a_full_disk_says_so(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root can make a small disk")
    cluster = Cluster(disk / "home")
    try:
        cluster.start()
        cluster.stop()
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free))
        with pytest.raises(AubeBotError, match="the disk is full"):
            cluster.start()
        (disk / "filler").unlink()
        cluster.start()
    finally:
        cluster.stop()
        subprocess.run(["umount", "--lazy", disk], check=True)
