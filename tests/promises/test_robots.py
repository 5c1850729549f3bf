from tests.support.content import article, entry, feed, pages_asked, publish
from tests.support.web import Reply, redirect


def test_a_ban_holds_from_the_next_run_and_ends_by_itself(robot, site):
    robot.add(publish(site, long=1))
    robot.crawl()
    site["/robots.txt"] = f"User-agent: {robot.policy.token}\nDisallow: /\n"
    robot.crawl()
    assert "robots.txt forbids" in robot.source().last_error
    site["/robots.txt"] = ""
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml", "/robots.txt", "/robots.txt", "/feed.xml"]
    assert robot.source().last_error is None


def test_pages_and_each_redirect_hop_are_checked(robot, web, site):
    other = web.site()
    robot.add(publish(site, short=3))
    site["/robots.txt"] = "User-agent: *\nDisallow: /articles/1\n"
    site["/articles/2"] = redirect(other.url("/private"))
    other["/robots.txt"] = "User-agent: *\nDisallow: /private\n"
    other["/private"] = article()
    robot.crawl()
    assert (pages_asked(site), other.paths) == ([3, 2], ["/robots.txt"])
    assert robot.statuses() == ["disallowed", "disallowed", "page"]


def test_an_unreadable_file_closes_the_origin_and_an_absent_one_opens_it(robot, web):
    challenge = Reply(status=403, headers={"cf-mitigated": "challenge"})
    closed = [
        Reply(status=500),
        Reply(status=429),
        Reply(raw=b""),
        challenge,
        redirect("/robots.txt"),
    ]
    opened = [Reply(status=status) for status in (401, 403, 404, 410)]
    for reply in closed + opened:
        site = web.site()
        site["/robots.txt"] = reply
        robot.add(publish(site, long=1))
    robot.crawl()
    expected = [["/robots.txt"]] * len(closed) + [["/robots.txt", "/feed.xml"]] * len(opened)
    assert [site.paths for site in web.sites] == expected
    assert robot.column("SELECT DISTINCT state FROM sources") == ["active"]


def test_it_is_fetched_once_a_run_and_conditionally(robot, site):
    def robots(visit):
        if visit.headers.get("if-none-match") == '"r1"':
            return Reply(status=304)
        return Reply("User-agent: *\nDisallow: /b.xml", headers={"ETag": '"r1"'})

    site["/robots.txt"] = robots
    robot.add(publish(site, long=1, path="/a.xml"), publish(site, long=1, path="/b.xml"))
    robot.crawl()
    robot.crawl()
    assert site.paths == ["/robots.txt", "/a.xml"] * 2
    assert site.visits_to("/robots.txt")[1].headers["if-none-match"] == '"r1"'


def test_rules_behind_a_redirect_bind_the_first_origin(robot, web, site):
    other = web.site()
    site["/robots.txt"] = redirect(other.url("/robots.txt"), 301)
    other["/robots.txt"] = "User-agent: *\nDisallow: /closed.xml"
    other["/open.xml"] = feed()
    site["/closed.xml"] = feed([entry(1)])
    robot.add(site.url("/closed.xml"), other.url("/open.xml"))
    robot.crawl()
    assert (site.paths, other.paths) == (["/robots.txt"], ["/robots.txt", "/open.xml"])


def test_an_origin_that_the_run_does_not_need_is_left_alone(robot, site):
    robot.set_policy(feed_interval_seconds=900)
    robot.add(publish(site, long=1))
    robot.crawl()
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml"]
