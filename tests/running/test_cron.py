import re
import signal
import subprocess

from aubebot.store.admin.cluster import Cluster
from tests.support.content import article, pages_asked, publish
from tests.support.robot import BIN, ROOT
from tests.support.web import Reply


def test_the_documented_line_collects_in_silence_unless_something_is_wrong(tmp_path, site):
    (tmp_path / "aubebot").symlink_to(BIN.parent)
    guide = (ROOT / "docs" / "operating.md").read_text()
    (line,) = re.findall(r"(?m)^\*/15 \* \* \* \* (.*)", guide)
    cluster = Cluster(tmp_path / "home")

    def cron(command, **variables):
        env = {"HOME": tmp_path, "AUBEBOT_HOME": cluster.home, "PYTHONPATH": ROOT} | variables
        done = subprocess.run(command, shell=True, cwd="/", env=env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    try:
        cron(f"{BIN}/aubebot sources add {publish(site, long=1)}")
        cluster.stop()  # as after a reboot
        assert cron(line) == (0, "")
        assert "Report 1" in cron(f"{BIN}/aubebot items")[1]
        code, mail = cron(line, AUBEBOT_POLICY="/missing.toml")
        assert (code, "missing.toml" in mail) == (1, True)
    finally:
        cluster.stop()


def test_sigterm_ends_a_run_cleanly_and_the_next_takes_up_the_rest(robot, site):
    def terminate(visit):
        run.send_signal(signal.SIGTERM)
        return Reply(article(), delay=0.5)

    robot.add(publish(site, short=3))
    site["/articles/3"] = terminate
    run = robot.start_crawl()
    log = run.communicate(timeout=120)[1]
    assert (run.returncode, re.findall("Traceback|ERROR", log)) == (0, [])
    assert robot.column("SELECT ending FROM runs") == ["shutdown"]
    assert robot.column("SELECT status FROM requests ORDER BY id") == [404, 404, 200, 200]
    assert robot.statuses() == ["pending", "pending", "page"]
    robot.crawl()
    assert (pages_asked(site), robot.statuses()) == ([3, 2, 1], ["page"] * 3)
