"""Things that go wrong around the robot. Nothing is lost, and the next run recovers."""

import ssl

import trustme

from aubebot.store.admin.cluster import Cluster
from tests.support.content import article, pages_asked, publish
from tests.support.robot import Robot
from tests.support.simulation import run_at
from tests.support.web import gaps


def test_postgresql_restarted_in_mid_run(tmp_path, site):
    robot, cluster = Robot(tmp_path, ""), Cluster(tmp_path / "home")

    def stop_and_answer(visit):
        cluster.stop()
        return article()

    try:
        robot.cli("sources", "add", publish(site, short=4))
        site["/articles/3"] = stop_and_answer
        assert "the database failed" in robot.crawl(code=1).stderr
        assert pages_asked(site) == [4, 3]
        robot.crawl()
        assert pages_asked(site) == [4, 3, 2, 1]
        assert robot.statuses()[:3] == ["page", "page", "failed"]
    finally:
        robot.close()
        cluster.stop()


def test_a_full_disk_loses_no_entry_to_a_validator(robot, site):
    robot.add(publish(site, long=2))
    site.routes["/feed.xml"].headers["ETag"] = '"1"'
    robot.sql(
        """CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
           CREATE TRIGGER no_space AFTER INSERT ON items EXECUTE FUNCTION no_space()"""
    )
    assert "No space left" in robot.crawl(code=1).stderr
    robot.sql("DROP TRIGGER no_space ON items")
    robot.crawl()
    assert "if-none-match" not in site.visits[-1].headers
    assert robot.statuses() == ["feed", "feed"]


def test_a_read_only_database_sends_nothing(robot, site):
    robot.add(publish(site, long=1))
    robot.env["PGOPTIONS"] = "-c default_transaction_read_only=on"
    assert "read-only" in robot.crawl(code=1).stderr
    assert site.visits == []
    del robot.env["PGOPTIONS"]
    robot.crawl()
    assert robot.statuses() == ["feed"]


def test_a_dns_failure(robot, site):
    robot.add(publish(site, long=1).replace(site.host, "paper.test"))
    robot.resolve({})
    robot.crawl()
    assert "DNS does not find paper.test" in robot.source().last_error
    robot.resolve({"paper.test": site.host})
    robot.crawl()
    assert (robot.source().last_error, robot.statuses()) == (None, ["feed"])


def test_a_bad_certificate_that_is_then_replaced(robot, web, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    robot.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    site = web.site(tls=tls)
    robot.add(publish(site, short=1))
    for name, statuses in (("other.test", []), (site.host, ["page"])):
        authority.issue_cert(name).configure_cert(tls)
        robot.crawl()
        assert robot.statuses() == statuses


def test_a_clock_set_back_neither_hurries_nor_stalls_the_robot(robot, site, clock):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    robot.add(publish(site, short=6))
    clock.jump(30 * 86400)
    run_at(robot, clock, [0])
    clock.jump(-30 * 86400)
    run_at(robot, clock, [0], says="clock was set back")
    assert len(site.visits) == 8
    run_at(robot, clock, [clock.now() + 900])
    assert site.paths[7:] == ["/robots.txt", "/feed.xml", "/articles/1"]
    assert min(gaps(site.visits[8:])) >= 1.5
