"""Checks and rankings from before failures were tried again."""

import json
from importlib.resources import files

import psycopg

from aubebot.common.url_keys import site_key
from aubebot.store import schema
from tests.sites.checking import check, check_after, found, top
from tests.sites.publishing import publish_home
from tests.support.robot import Robot
from tests.support.web import Reply


def test_the_dead_get_their_tries_and_a_refusal_is_honoured(server, tmp_path, web):
    recovered, gone, refusing, steady = (web.site() for _ in range(4))
    urls = [publish_home(site) for site in web.sites]
    gone["/robots.txt"] = Reply(raw=b"")
    url = server.new_database(migrated=False)
    with psycopg.connect(url) as db:
        db.execute("CREATE TABLE migrations (name text, applied_at timestamptz DEFAULT now())")
        for name in schema.shipped()[:9]:
            db.execute((files("aubebot.store.migrations") / name).read_bytes())
            db.execute("INSERT INTO migrations VALUES (%s)", [name])
        outcomes = ("dead", "dead", "refused", "alive")
        for rank, (home, outcome) in enumerate(zip(urls, outcomes, strict=True), 1):
            db.execute(
                """INSERT INTO sites (url, rank, final_url, outcome, checked_at)
                   VALUES (%s, %s, %s, %s, now() - interval '1 day 1 hour')""",
                [home, rank, home, outcome],
            )
        positions = json.dumps({site_key(steady.url()): 1, site_key(refusing.url()): 2})
        for run, age in (-2, "8 days"), (-1, "1 day"):
            db.execute(
                "INSERT INTO site_rankings VALUES (%s, now() - %s::interval, %s)",
                [run, age, positions],
            )
    robot = Robot(tmp_path, url, "praha-x")
    assert top(robot, "url", "movement") == [(refusing.url(), 1), (steady.url(), -1)]

    check(robot)
    assert found(robot, "outcome") == [("alive",), ("dead",), ("refused",), ("alive",)]
    assert recovered.paths and not steady.paths
    check_after(robot, "7 days")
    assert steady.paths and not refusing.paths
    robot.close()
