from tests.support.content import LONG_TEXT, entry, feed
from tests.support.web import Reply

DATE = "Sunday, 01-Mar-26 08:49:37 GMT"
ENTRIES = [entry(1, text=LONG_TEXT)]


def validators_sent(site, path="/feed.xml"):
    return [
        (visit.headers.get("if-none-match"), visit.headers.get("if-modified-since"))
        for visit in site.visits_to(path)
    ]


def test_validators_go_back_byte_for_byte_and_are_replaced_as_a_pair(robot, site):
    robot.add(site.url("/feed.xml"))
    replies = (
        feed(ENTRIES, ETag='W/"caf\xe9  1"', Last_Modified=DATE),
        Reply(status=304),
        feed(ENTRIES, ETag="unquoted"),
        feed(ENTRIES),
        feed(ENTRIES),
    )
    for site["/feed.xml"] in replies:
        log = robot.crawl().stderr
    first = ('W/"caf\xe9  1"', DATE)
    assert validators_sent(site) == [(None, None), first, first, ("unquoted", None), (None, None)]
    assert "0 read, 1 unchanged" in log


def test_a_bad_answer_leaves_the_validators_alone(robot, site):
    robot.add(site.url("/feed.xml"))
    replies = (feed(ENTRIES, ETag='"good"'), Reply("<html>Oops", headers={"ETag": '"bad"'}), feed())
    for site["/feed.xml"] in replies:
        robot.crawl()
    assert validators_sent(site)[2] == ('"good"', None)


def test_a_304_renews_the_validators_that_it_has(robot, site):
    robot.add(site.url("/feed.xml"))
    site["/feed.xml"] = feed(ENTRIES, ETag='"1"', Last_Modified=DATE)
    site["/robots.txt"] = Reply("# Welcome", headers={"ETag": '"1"', "Last-Modified": DATE})
    robot.crawl()
    site["/feed.xml"] = site["/robots.txt"] = Reply(status=304, headers={"ETag": '"2"'})
    robot.crawl()
    robot.crawl()
    for path in ("/feed.xml", "/robots.txt"):
        assert validators_sent(site, path) == [(None, None), ('"1"', DATE), ('"2"', DATE)]


def like_apache(body, version):
    """With mod_deflate: the tag that it sends never matches, and a tag overrides the date."""
    date = f"Mon, 0{version} Mar 2026 08:00:00 GMT"

    def reply(visit):
        if "if-none-match" not in visit.headers and visit.headers.get("if-modified-since") == date:
            return Reply(status=304, headers={"ETag": f'"{version}"'})
        return Reply(body, headers={"ETag": f'"{version}-gzip"', "Last-Modified": date})

    return reply


def test_a_server_that_ignores_its_own_tag_gets_the_date_alone(robot, site):
    robot.add(site.url("/feed.xml"))
    for version in (1, 1, 1, 2, 2):
        site["/feed.xml"] = like_apache(feed([entry(version, text=LONG_TEXT)]).body, version)
        site["/robots.txt"] = like_apache(f"# Version {version}", version)
        robot.crawl()
    for path in ("/feed.xml", "/robots.txt"):
        assert [tag for tag, _ in validators_sent(site, path)] == [None, '"1-gzip"', *[None] * 3]
        statuses = robot.column(
            "SELECT status FROM requests WHERE url = %s ORDER BY id", site.url(path)
        )
        assert statuses == [200, 200, 304, 200, 304]
    assert len(robot.items()) == 2
