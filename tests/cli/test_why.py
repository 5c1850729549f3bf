from aubebot.reports import why
from tests.support.content import LONG_TEXT, PAID, article, entry, feed, publish
from tests.support.web import Reply, redirect


def told(robot, url):
    accounts = why.why(robot.db, robot.policy, url)
    return "\n".join(line for a in accounts for line in (a.verdict, *(e.text for e in a.events)))


def test_each_article_is_told_with_what_decided(robot, site):
    robot.set_policy(pages_per_source=3, quota_window_seconds=900)
    site["/robots.txt"] = "User-agent: *\n\nDisallow: /articles/7"
    entries = [entry(number, title="Report \x9b2J") for number in range(2, 8)]
    site["/feed.xml"] = feed([*entries, entry(1, link="/été#top", text=LONG_TEXT)])
    site["/articles/6"] = redirect("/story?utm_source=feed")
    site["/story?utm_source=feed"] = article()
    site["/articles/5"] = article(head=PAID)
    site["/articles/4"] = Reply(status=403)
    robot.add(site.url("/feed.xml"))
    robot.crawl()

    assert 'line 3, "Disallow: /articles/7"' in told(robot, site.url("/articles/7"))
    assert "never requested" in told(robot, site.url("/articles/7"))
    for path in ("/articles/6", "/story", "/articles/6/?fbclid=1#top"):
        story = told(robot, site.url(path))
        assert "HTTP 302, to /story" in story and "HTTP 200" in story
    assert "isAccessibleForFree" in told(robot, site.url("/articles/5"))
    assert "refused its page: HTTP 403" in told(robot, site.url("/articles/4"))
    waiting = told(robot, site.url("/articles/2"))
    assert "3 by its source" in waiting and "go before it: 1" in waiting
    for path in ("/été#top", "/été", "/%C3%A9t%C3%A9"):
        assert f"{len(LONG_TEXT)} characters" in told(robot, site.url(path))

    (account,) = robot.json("why", site.url("/story"))
    assert (account["kind"], account["state"]) == ("article", "page")
    printed = robot.cli("why", account["id"]).stdout
    assert "first seen in source 1" in printed and "\x9b" not in printed
    assert "crane" not in printed + str(account)  # the text itself stays in the database


def test_a_source_is_told_under_either_address_with_what_holds_it_back(robot, web, site):
    busy, banned = web.site(), web.site()
    publish(site, long=1)
    site["/old.xml"] = redirect("/feed.xml", 301)
    busy["/feed.xml"] = Reply(status=429, headers={"Retry-After": "7200"})
    banned["/robots.txt"] = "User-agent: AubeBot\nDisallow: /"
    robot.add(site.url("/old.xml"), busy.url("/feed.xml"), banned.url("/feed.xml"))
    assert "not been read yet" in told(robot, site.url("/old.xml"))
    robot.crawl()
    robot.set_policy(feed_interval_seconds=900)

    moved = told(robot, site.url("/old.xml"))
    assert moved == told(robot, site.url("/feed.xml").replace("http:", "https:"))
    assert "HTTP 301" in moved and "moved for good" in moved and "due at" in moved
    paused = told(robot, busy.url("/feed.xml"))
    assert "asked for a pause" in paused and "backs off" in paused
    assert 'line 2, "Disallow: /"' in told(robot, banned.url("/feed.xml"))
    assert "but it was requested" in told(robot, banned.url("/robots.txt"))
    robot.cli("exclude", site.host)
    assert f"has excluded {site.host}" in told(robot, site.url("/unknown"))


def test_what_the_robot_never_met(robot):
    assert "no request for it" in robot.cli("why", "paper.example/a", code=1).stdout
    assert "no item" in robot.cli("why", "9" * 25, code=1).stderr
    assert "only http" in robot.cli("why", "ftp://paper.example/", code=2).stderr
