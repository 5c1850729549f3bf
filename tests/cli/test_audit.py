import pytest

from aubebot.reports.audit.promises import PROMISES
from tests.support.content import article, publish
from tests.support.web import redirect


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


def test_a_host_is_taken_with_its_www_and_without_its_subdomains(robot, site):
    robot.add(publish(site, long=1))
    robot.crawl()
    robot.sql("UPDATE hosts SET name = 'www.xn--t-9fab.paper.example'")
    robot.sql("UPDATE requests SET url = replace(url, host, name), host = name FROM hosts")
    robot.sql("UPDATE sources SET url = (SELECT url FROM requests WHERE kind = 'feed')")
    assert robot.json("audit", "--host", "Été.paper.example")[0]["checked"] == 3
    parent = robot.cli("audit", "--host", "paper.example")
    assert "Requests: none" in parent.stdout and "xn--t-9fab" not in parent.stdout
    assert "Try: www.xn--t-9fab.paper.example" in parent.stderr


@pytest.mark.parametrize(
    "options",
    [("--since", "soon"), ("--since", "999999999w"), ("--since", "2999-01-01"), ("--host", "a b")],
)
def test_misuse_names_the_option(robot, options):
    assert options[0] in robot.cli("audit", *options, code=2).stderr
