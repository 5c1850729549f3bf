import json

import pytest

from tests.support.content import LONG_TEXT, article, entry, feed, pages_asked, publish
from tests.support.simulation import run_at
from tests.support.web import Reply

TDMREP = "/.well-known/tdmrep.json"


def meta(name, content):
    return article(head=f'<meta name="{name}" content="{content}">')


def test_a_reserved_page_keeps_only_what_the_feed_said(robot, site):
    pages = [
        (Reply(article(), headers={"TDM-Reservation": "1"}), "reserved"),
        (meta("tdm-reservation", "1"), "reserved"),
        (meta("robots", "index, NoAI"), "reserved"),
        (Reply(article(), headers={"X-Robots-Tag": "noai, noimageai"}), "reserved"),
        (Reply(article(), headers={"Content-Signal": "search=yes, ai-input=no"}), "reserved"),
        (Reply(meta("tdm-reservation", "0"), headers={"TDM-Reservation": "1"}), "page"),
        (
            Reply(meta("robots", "noarchive, noimageai"), headers={"X-Robots-Tag": "other: noai"}),
            "page",
        ),
        (Reply(article(), headers={"Content-Signal": "ai-train=no"}), "page"),
    ]
    robot.set_policy(pages_per_source=10)
    robot.add(publish(site, short=len(pages)))
    for number, (reply, _) in enumerate(pages, 1):
        site[f"/articles/{number}"] = reply
    robot.crawl()
    assert robot.statuses() == [status for _, status in pages]
    assert [item.body is None for item in robot.items()] == [s == "reserved" for _, s in pages]
    assert {item.summary for item in robot.items()} == {"A short summary."}


@pytest.mark.policy("aubebot")
def test_a_reserved_feed_leaves_a_short_summary_and_no_page_is_opened(robot, web, site):
    site["/feed.xml"] = feed([entry(1, text=LONG_TEXT * 2)], TDM_Reservation="1")
    by_robots = web.site()
    by_robots["/robots.txt"] = "User-agent: *\nContent-Signal: search=yes, ai-input=no\nAllow: /\n"
    robot.add(site.url("/feed.xml"), publish(by_robots, short=1, long=1))
    robot.crawl()
    assert [(item.text_status, item.body) for item in robot.items()] == [("reserved", None)] * 3
    assert max(len(item.summary) for item in robot.items()) <= 600
    assert pages_asked(site) == pages_asked(by_robots) == []


@pytest.mark.policy("aubebot")
def test_tdmrep_json_is_read_first_and_kept_for_a_day(robot, site, clock):
    robot.set_policy(pages_per_source=1)
    site[TDMREP] = json.dumps(
        [
            {"location": "/articles/*4$", "tdm-reservation": 1},
            {"location": "/articles/", "tdm-reservation": 0},
            {"location": "/articles/3", "tdm-reservation": 1},
        ]
    )
    robot.add(publish(site, short=4))
    run_at(robot, clock, [clock.now() + hours * 3600 for hours in (0, 23, 25)])
    asked = [path for path in site.all_paths if path not in ("/robots.txt", "/feed.xml")]
    assert asked == [TDMREP, "/articles/3", "/articles/2", TDMREP, "/articles/1"]
    assert robot.statuses() == ["page", "page", "page", "reserved"]
