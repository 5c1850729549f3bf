import os
import signal
import stat
import subprocess

import psycopg
import pytest

from aubebot.store.cluster import Cluster
from tests.support.robot import BIN
from tests.support.web import wait_until


@pytest.fixture(params=["it's a home", "long-" * 25])
def cluster(request, tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("h") / request.param)
    yield cluster
    cluster.stop()


def aubebot(cluster, *arguments):
    """Under an environment as empty as cron's."""
    env = {"AUBEBOT_HOME": str(cluster.home)}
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
