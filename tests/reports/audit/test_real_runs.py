"""What the robot really does, however awkward, audits clean."""

from datetime import UTC, datetime

from aubebot.reports.audit import audit
from tests.support.content import LONG_TEXT, article, entry, feed, publish
from tests.support.simulation import run_at
from tests.support.web import Reply, redirect, wait_until

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def clean(robot, web):
    """The findings, after checking that they hold no breach, in all or for any one host."""
    for host in [*(site.host for site in web.sites), None]:
        findings = {finding.promise: finding for finding in audit(robot.db, LONG_AGO, host)}
        assert [(name, *found.breaches) for name, found in findings.items() if found.breaches] == []
    return findings


def in_turn(*replies):
    waiting = list(replies)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def test_redirects_retries_pauses_and_odd_answers(robot, web, clock, monkeypatch):
    robot.env["AUBEBOT_POLICY"] = "aubebot"
    news, slow, busy, fickle, gone, mirror = (web.site() for _ in range(6))
    publish(news, short=12)
    news["/old.xml"] = redirect("/feed.xml", 301)
    news["/articles/12"] = redirect("/articles/12?utm_source=feed")
    news["/articles/12?utm_source=feed"] = article()
    news["/articles/11"] = redirect(slow.url("/articles/1"))
    news["/articles/10"] = Reply(status=500)
    news["/articles/9"] = in_turn(Reply(raw=b""), article())
    cut = Reply(raw=b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf")
    news["/articles/8"] = in_turn(cut, article())
    for hop in range(7):
        news["/articles/7" + "/on" * hop] = redirect("/articles/7" + "/on" * (hop + 1))
    slow["/robots.txt"] = redirect(mirror.url("/rules.txt"))
    mirror["/rules.txt"] = "User-agent: *\nCrawl-delay: 60\nDisallow: /articles/2"
    publish(busy, short=2)
    busy["/articles/2"] = in_turn(Reply(status=429, headers={"Retry-After": "1000"}), article())
    fickle["/robots.txt"] = in_turn(Reply(status=503), "")
    fickle["/feed.xml"] = in_turn(
        feed([entry(1)], ETag='"one"'),
        Reply("<html>Back soon</html>", headers={"ETag": '"no feed"'}),
        feed([entry(1, text=LONG_TEXT)], ETag='"two"'),
        Reply(status=304),
    )
    gone["/feed.xml"] = Reply(status=410)
    robot.add(news.url("/old.xml"), publish(slow, short=3))
    robot.add(*(site.url("/feed.xml") for site in (busy, fickle, gone)))
    start = clock.now()
    run_at(robot, clock, [start + 930 * cycle for cycle in range(8)])

    findings = clean(robot, web)
    worst = {name: finding.worst_value for name, finding in findings.items()}
    assert findings["ledger"].checked == len(web.visits)
    assert (worst["once"], worst["published"]) == (3, 5)
    assert worst["gap"] >= 1.5 and worst["interval"] >= 900 and worst["refusal"] >= 0
    assert len(fickle.visits_to("/feed.xml")) >= 4
    monkeypatch.setattr("aubebot.reports.audit.span.LONG_SPAN_ROWS", 0)  # on two connections
    assert audit(robot.db, LONG_AGO) == list(findings.values())


def test_a_crash_then_a_stricter_policy_then_a_clock_set_back(robot, web, site, clock):
    robot.add(publish(site, short=9))
    site["/articles/8"] = Reply(article(), delay=60)
    crawl = robot.start_crawl()
    wait_until(lambda: site.visits_to("/articles/8"))
    crawl.kill()
    crawl.communicate()
    clean(robot, web)

    robot.set_policy(host_gap_seconds=2, pages_per_source=2, user_agent="AubeBot/9")
    run_at(robot, clock, [clock.now() + 3600])
    clock.jump(-3000)
    run_at(robot, clock, [0], says="set back")
    assert robot.column("SELECT clock_set_back > '2000 s' FROM runs ORDER BY id")[-1]
    findings = clean(robot, web)
    assert findings["ledger"].checked == len(web.visits)
    assert findings["gap"].worst_value < 2  # allowed when it happened


def test_praha_x_with_requests_tdmrep_a_long_delay_and_a_closure(robot, web, clock):
    robot.env["AUBEBOT_POLICY"] = "praha-x"
    office, slow, shy, closed = (web.site() for _ in range(4))
    office["/.well-known/tdmrep.json"] = '[{"location": "/articles/2", "tdm-reservation": 1}]'
    slow["/robots.txt"] = "User-agent: *\nCrawl-delay: 1000"
    shy["/robots.txt"] = "User-agent: *\nDisallow: /.well-known/"
    closed["/feed.xml"] = in_turn(Reply(status=403), feed())
    robot.add(publish(office, long=50), publish(slow, short=1), publish(shy, short=1))
    robot.add(closed.url("/feed.xml"))
    start = clock.now()
    run_at(robot, clock, [start, start + 1100])
    pages = (office.url("/articles/1"), office.url("/articles/2"), shy.url("/articles/1"))
    robot.cli("request", *pages)
    robot.cli("sources", "resume", closed.url("/feed.xml"))
    run_at(robot, clock, [start + 2200, start + 23000])

    findings = clean(robot, web)
    assert (findings["forty"].worst_value, findings["short-summary"].checked) == (50, 2)
    assert slow.paths == ["/robots.txt", "/feed.xml", "/feed.xml"]
    assert len(closed.visits_to("/feed.xml")) == 2

    robot.sql("UPDATE requests SET url = %s WHERE url = %s", pages[1], pages[0])
    found = {finding.promise: finding.breaches for finding in audit(robot.db, LONG_AGO)}
    assert "tdmrep.json reserves" in found["reservation"][0].reason


def test_the_site_check_is_held_to_its_own_interval(robot, web, site, tmp_path):
    robot.base = "praha-x"
    robot.set_policy(site_interval_seconds=0.05)
    twin = web.site()
    site["/"] = "<title>Town hall</title>"
    twin["/"] = redirect(site.url("/"), 301)
    (tmp_path / "sites.txt").write_text(f"{site.url()}\n{twin.url()}\n")
    robot.cli("sites", "import", "sites.txt")
    robot.crawl(spider="sites")
    robot.crawl(spider="sites")
    assert clean(robot, web)["interval"].checked >= 4

    robot.sql("""UPDATE policies SET policy = policy || '{"site_interval_seconds": 604800}'""")
    (interval,) = (finding for finding in audit(robot.db) if finding.breaches)
    assert site.url("/favicon.ico") in [breach.url for breach in interval.breaches]


def test_what_pruning_has_left_is_not_judged(robot, web, site, clock):
    robot.set_policy(ledger_seconds=1000, host_gap_seconds=100, wait_seconds=200)
    robot.add(publish(site, short=5))
    start = clock.now()
    run_at(robot, clock, [start, start + 1250])
    assert robot.column("SELECT min(id) FROM requests")[0] > 2
    assert clean(robot, web)["robots"].checked


def test_a_capture_has_its_gap_between_pages_and_may_send_cookies(robot, web, site):
    robot.base = "provena"
    robot.set_policy(host_gap_seconds=1)
    cdn = web.site()
    page = f'<link rel="stylesheet" href="/a.css"><script src="{cdn.url("/old.js")}"></script>Text'
    site["/one"] = site["/two"] = Reply(page, headers={"Set-Cookie": "visit=1"})
    site["/a.css"] = Reply(status=403)
    cdn["/old.js"] = redirect("/new.js")
    done = robot.cli("capture", site.url("/one"), site.url("/two"), "--out", "case.wacz", code=1)
    assert "2 partial" in done.stderr  # for want of their style sheet
    assert "cookie" in site.visits_to("/a.css")[0].headers
    findings = clean(robot, web)
    assert findings["identity"].checked == len(web.visits)
    assert findings["gap"].checked == 2 and findings["gap"].worst_value >= 1

    robot.sql("""UPDATE policies SET policy = policy || '{"host_gap_seconds": 600}'""")
    (gap,) = (finding for finding in audit(robot.db) if finding.breaches)
    assert [breach.url for breach in gap.breaches] == [site.url("/one"), site.url("/two")]
