import subprocess
import sys

import pytest

from aubebot.collector.reservations import withheld
from aubebot.common.errors import AubeBotError
from aubebot.policy import load_policy
from tests.support.content import pages_asked, publish
from tests.support.robot import ROOT
from tests.support.web import Reply, wait_until

QUAY = {
    "token": "QuayBot",
    "user_agent": "QuayBot/1.0 (+https://quay.example/bot)",
    "operator": "Quay Courier",
    "info_url": "https://quay.example/bot",
    "contact": "robot@quay.example",
}


@pytest.mark.parametrize(
    "given", ["token", "operator", "token operator", "token operator user_agent info_url"]
)
def test_half_an_identity_is_refused_with_what_it_lacks(tmp_path, given):
    lines = [f'{key} = "{QUAY[key]}"' for key in given.split()]
    (tmp_path / "half.toml").write_text("\n".join(['extends = "aubebot"', *lines]))
    missing = ", ".join(key for key in QUAY if key not in given.split())
    with pytest.raises(AubeBotError, match=f"missing key {missing}:"):
        load_policy(str(tmp_path / "half.toml"))


def test_half_an_identity_knocks_nowhere(robot, site):
    robot.add(publish(site, long=1))
    robot.set_policy(token="QuayBot", operator="Quay Courier")
    assert "user_agent, info_url, contact" in robot.crawl(code=1).stderr
    assert site.visits == []


def test_a_renamed_robot_keeps_its_record(robot, web, site):
    shy = web.site()
    robot.add(publish(site, short=1), publish(shy, long=1))
    robot.crawl()
    shy["/robots.txt"] = "User-agent: aubebot\nContent-Signal: ai-input=no\nAllow: /"
    robot.crawl()
    robot.set_policy(**QUAY)
    assert "belongs to the robot AubeBot" in robot.crawl(code=1).stderr
    told = robot.cli("rename").stdout
    assert "AubeBot to QuayBot" in told
    assert shy.url("/robots.txt") in told and site.url() not in told
    assert "already QuayBot" in robot.cli("rename").stdout

    publish(site, short=2)
    web.forget()
    robot.crawl()
    assert {visit.headers["user-agent"] for visit in web.visits} == {QUAY["user_agent"]}
    assert pages_asked(site) == [2]
    items = robot.items()
    assert list(withheld(robot.db, robot.policy, [item.id for item in items])) == [items[2].id]
    assert robot.json("audit")[0]["checked"] == len(robot.sql("TABLE requests"))


def test_no_robot_is_renamed_in_the_middle_of_a_run(robot, site):
    site["/robots.txt"] = Reply(delay=60)
    robot.add(site.url("/feed.xml"))
    robot.start_crawl()
    wait_until(lambda: site.visits)
    robot.set_policy(**QUAY)
    assert "The line is held" in robot.cli("rename", code=1).stderr
    assert robot.column("SELECT token FROM installation") == ["AubeBot"]


def test_make_run_says_who_knocks_before_the_first_request(robot, site, tmp_path):
    said = []
    site["/robots.txt"] = lambda _: said.append((tmp_path / "out").read_text()) or ""
    with (tmp_path / "out").open("w") as out:
        command = [sys.executable, ROOT / "scripts" / "first_run.py"]
        env = robot.env | {"SOURCES": publish(site, long=1)}
        subprocess.run(command, env=env, stdout=out, check=True, timeout=120)
    assert robot.policy.user_agent in said[0] and "Unless you are Aube" in said[0]
