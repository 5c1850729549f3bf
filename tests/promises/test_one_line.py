import time

from tests.support.content import publish
from tests.support.web import Reply, wait_until


def test_never_two_sockets(robot, web):
    web.latency = 0.02
    robot.set_policy(request_seconds=1)
    for _ in range(6):
        robot.add(publish(web.site(), short=2))
    web.sites[0]["/feed.xml"] = Reply(delay=30)
    web.sites[1]["/feed.xml"] = Reply(raw=b"")
    robot.crawl()
    assert [len(site.visits_to("/feed.xml")) for site in web.sites] == [1] * 6
    assert web.most_sockets_open == 1


def test_a_second_run_sends_nothing_and_names_the_holder(robot, web, site):
    site["/robots.txt"] = Reply(delay=60)
    robot.add(publish(site, long=1))
    first = robot.start_crawl()
    wait_until(lambda: site.paths == ["/robots.txt"])
    assert f"process {first.pid}" in robot.crawl().stderr
    assert len(web.visits) == 1


def test_runs_that_start_together_share_nothing(robot, web):
    robot.set_policy(feed_interval_seconds=900)
    web.latency = 0.05
    for _ in range(4):
        robot.add(publish(web.site(), long=1))
    runs = [robot.start_crawl() for _ in range(3)]
    assert [run.wait(120) for run in runs] == [0, 0, 0]
    assert [site.paths for site in web.sites] == [["/robots.txt", "/feed.xml"]] * 4
    assert web.most_sockets_open == 1


def test_a_run_that_loses_its_lock_hangs_up_and_stops(robot, web, site):
    robot.set_policy(request_seconds=300)
    site["/robots.txt"] = Reply(delay=300)
    robot.add(publish(site, long=1), publish(web.site(), long=1))
    run = robot.start_crawl()
    wait_until(lambda: site.paths == ["/robots.txt"])
    robot.sql(
        """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
           WHERE datname = current_database() AND application_name LIKE 'aubebot feeds%'"""
    )
    _, log = run.communicate(timeout=60)
    assert (run.returncode, len(web.visits)) == (1, 1)
    assert "the database failed" in log
    assert "Traceback" not in log


def test_a_server_that_drips_cannot_hold_the_line(robot, web, site):
    def drip():
        for _ in range(3000):
            yield b" "
            time.sleep(0.1)

    robot.set_policy(request_seconds=1)
    site["/feed.xml"] = Reply(drip())
    robot.add(site.url("/feed.xml"), publish(web.site(), long=1))
    robot.crawl()
    assert robot.source().last_error == "no whole answer within 1 s"
    assert (len(robot.items()), web.most_sockets_open) == (1, 1)
