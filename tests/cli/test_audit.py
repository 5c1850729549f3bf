import re
from dataclasses import replace

import pytest

from aubebot.policy import load_policy
from aubebot.reports.audit.promises import PROMISES
from aubebot.reports.promised import CLAIMS, promised
from aubebot.reports.public_pages.robot import Wording
from tests.support.content import article, publish
from tests.support.web import gaps, redirect


def test_one_line_a_promise_a_report_for_one_site_and_exit_1_on_a_breach(robot, web, site):
    other = web.site()
    robot.add(publish(site, short=2), publish(other, short=1))
    site["/robots.txt"] = f"User-agent: *\nDisallow: /\x1b[2Jx\nSitemap: {other.url('/map')}"
    site["/articles/2"] = redirect(other.url("/story"))
    other["/story"] = article()
    robot.crawl()
    lines = robot.cli("audit").stdout.splitlines()
    assert [line.split()[0] for line in lines[3:21]] == [promise.name for promise in PROMISES]
    assert "A ledger cannot show:" in lines

    # Every request now overlaps the one before it, whichever site that went to.
    robot.sql("UPDATE requests SET finished_at = finished_at + interval '1 minute'")
    report = robot.cli("audit", "--host", site.url("/any"), "--since", "2h", code=1).stdout
    assert "BREACHED" in report and robot.policy.user_agent in report
    assert all(site.url(path) in report for path in site.paths)
    assert "line 2: Disallow: /" in report and "\x1b" not in report
    findings = robot.json("audit", "--host", site.host, code=1)
    assert [row["url"] for row in findings[-1]["requests"]] == list(map(site.url, site.all_paths))
    assert other.host not in report + str(findings)

    earlier = robot.json("audit", "--since", "2020-01-01", "--until", "2020-01-02 03:12+01:00")
    assert {finding["verdict"] for finding in earlier} == {"nothing to check"}
    whole_days = robot.json("audit", "--since", "yesterday", "--until", "today", code=1)
    assert whole_days[0]["checked"] == len(web.visits)


def renamed(robot, name):
    robot.sql("UPDATE hosts SET name = %s", name)
    robot.sql("UPDATE requests SET url = replace(url, host, name), host = name FROM hosts")
    robot.sql("UPDATE sources SET url = (SELECT url FROM requests WHERE kind = 'feed')")


def test_a_site_has_its_subdomains_but_not_other_peoples(robot, site):
    robot.add(publish(site, long=1))
    robot.crawl()
    renamed(robot, "www.xn--t-9fab.paper.example")
    for typed in ("Été.paper.example", "paper.example"):
        assert robot.json("audit", "--host", typed)[0]["checked"] == len(site.visits)
    assert robot.json("audit", "--host", "aper.example")[0]["checked"] == 0
    renamed(robot, "someone.github.io")
    parent = robot.cli("audit", "--host", "github.io")
    assert "Requests: none" in parent.stdout and "someone.github" not in parent.stdout
    assert "Try: someone.github.io" in parent.stderr


def test_a_sites_figures_are_those_of_its_own_log_beside_what_was_promised(robot, web, site):
    robot.set_policy(host_gap_seconds=0.3, items_per_read=7)
    other = web.site()
    robot.add(publish(site, short=1), publish(other, short=2))
    other["/articles/2"] = redirect(site.url("/story"))
    site["/story"] = article()
    robot.crawl()
    robot.set_policy(items_per_read=9)  # too late for those requests
    found = {row["promise"]: row for row in robot.json("audit", "--host", site.host)}
    assert 0.3 <= found["one-line"]["worst_value"] <= min(gaps(site.visits))
    figures = {name: found[name]["worst_value"] for name in ("published", "forty", "quota")}
    assert figures == {"published": 0, "forty": 1, "quota": 1}
    assert "at most 7 entries" in found["forty"]["promised"]
    report = robot.cli("audit", "--host", site.host).stdout
    assert "Promised: At least 0.3 seconds" in report
    assert report.count("Promised: ") == len(PROMISES)


def test_each_promise_has_its_words_on_the_public_page():
    assert list(CLAIMS) == [promise.name for promise in PROMISES]
    with_every_figure = replace(load_policy("aubebot"), text_seconds=3600)
    words = Wording(with_every_figure, "fr")
    assert all(words.sentence(claim) for claims in CLAIMS.values() for claim in claims)
    said = promised([load_policy("aubebot"), load_policy("praha-x")])
    assert "does nothing" not in str(said) and said["forty"].startswith("What it reads: ")
    assert re.search("1.5 seconds.* Later in the period: At least 3 seconds", said["gap"])


@pytest.mark.parametrize(
    "options",
    [("--since", "soon"), ("--since", "999999999w"), ("--since", "2999-01-01"), ("--host", "a b")],
)
def test_misuse_names_the_option(robot, options):
    assert options[0] in robot.cli("audit", *options, code=2).stderr


def test_times_are_typed_and_shown_in_the_policys_zone(robot, site):
    robot.set_policy(timezone="Europe/Prague")
    robot.add(publish(site, long=1))
    robot.crawl()
    robot.sql("UPDATE requests SET started_at = '2026-03-01 02:12:07Z' WHERE kind = 'feed'")
    period = "--since", "2026-03-01 03:10", "--until", "2026-03-01 03:15"
    report = robot.cli("audit", "--host", site.host, *period, code=None).stdout
    assert "from 2026-03-01 03:10:00+01:00" in report and "03:12:07.000+01:00" in report
