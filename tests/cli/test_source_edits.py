import pytest

from aubebot.store import source_edits
from tests.support.collected import source
from tests.support.content import publish
from tests.support.web import Reply


def test_a_feed_that_moved_without_a_redirect_is_stored_once(robot, site):
    old = publish(site, long=2)
    robot.add(old)
    robot.crawl()
    publish(site, long=2, path="/new.xml")
    robot.cli("sources", "edit", 1, "--url", site.url("/new.xml"))
    robot.crawl()
    assert robot.column("SELECT url FROM requests ORDER BY id")[-1] == site.url("/new.xml")
    assert len(robot.items()) == 2
    assert robot.add(old) == ["unchanged"]


def test_a_new_address_waits_out_the_old_hosts_pause_and_takes_no_archive(robot, web):
    old, new = web.site(), web.site()
    robot.add(publish(old, long=2, first=99))
    robot.crawl()
    old["/feed.xml"] = Reply(status=429, headers={"Retry-After": "3600"})
    robot.crawl()
    robot.cli("sources", "edit", 1, "--url", publish(new, long=100))
    robot.crawl()
    assert new.paths == []
    assert "earlier address asked for a pause" in robot.cli("why", robot.source().url).stdout
    robot.sql("UPDATE sources SET held_until = NULL")
    robot.crawl()
    robot.crawl()
    assert len(robot.items()) == 40


def test_name_and_tags_change_together_or_not_at_all(robot):
    source(robot.db, tags=["Énergie", "mer"])
    other = robot.source(source(robot.db) - 1).url
    robot.cli("sources", "edit", 1, "--name", "Vigie", "--tag", "MER", "--tag", "port",
              "--untag", "energie")  # fmt: skip
    refused = robot.cli("sources", "edit", "Vigie", "--name", "X", "--untag", "ciel", code=1)
    assert "does not have the tag" in refused.stderr
    assert "source 2" in robot.cli("sources", "edit", 1, "--url", other, code=1).stderr
    robot.cli("sources", "edit", 1, "--url", "ftp://paper.example/", code=2)
    assert (robot.source().name, robot.source().tags) == ("Vigie", ["mer", "port"])


@pytest.mark.parametrize(
    ("state", "outcome", "failures"),
    [("closed", "failed", 3), ("paused", "failed", 0), ("active", "refused", 3)],
)
def test_a_new_address_forgets_failures_but_no_refusal(robot, state, outcome, failures):
    source(robot.db, state=state, outcome=outcome, failures=3)
    source_edits.readdress(robot.db, 1, "https://new.example/feed")
    assert (robot.source().state, robot.source().failures) == (state, failures)
