from tests.support.content import article, entry, feed, publish
from tests.support.web import Reply, redirect


def test_every_request_is_a_bare_get_under_the_one_name(robot, web, site):
    cookie = {"Set-Cookie": "visitor=1"}
    site["/robots.txt"] = Reply("", headers=cookie)
    site["/feed.xml"] = feed(
        [entry(1, link=site.url("/go").replace("//", "//ann:secret@"))], Set_Cookie="visitor=1"
    )
    site["/go"] = redirect("/page")
    site["/page"] = article()
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml", "/go", "/page"]
    for visit in web.visits:
        assert visit.method == "GET"
        assert visit.headers["user-agent"] == robot.policy.user_agent
        assert set(visit.headers) == {
            "host",
            "user-agent",
            "accept",
            "accept-encoding",
            "connection",
        }


def test_a_proxy_in_the_environment_is_ignored(robot, web, site):
    proxy = web.site()
    robot.env |= {"http_proxy": proxy.url(), "HTTP_PROXY": proxy.url(), "no_proxy": ""}
    robot.add(publish(site, long=1))
    robot.crawl()
    assert (proxy.paths, site.paths) == ([], ["/robots.txt", "/feed.xml"])
