from tests.support.content import article, entry, feed
from tests.support.web import Reply, redirect


def test_nothing_in_a_page_is_followed(robot, site):
    head = '<meta http-equiv="refresh" content="0; url=/next"><link rel="canonical" href="/c">'
    site["/feed.xml"] = feed([entry(1, link="/a?id=1&utm_source=feed")])
    site["/a?id=1"] = article('<img src="/photo.jpg"><iframe src="/frame"></iframe>', head)
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert site.paths == ["/robots.txt", "/feed.xml", "/a?id=1"]


def test_five_redirects_and_no_more(robot, site):
    for name, hops in (("five", 5), ("six", 6)):
        for hop in range(hops):
            site[f"/{name}/{hop}"] = redirect(f"/{name}/{hop + 1}")
        site[f"/{name}/{hops}"] = article()
    site["/feed.xml"] = feed([entry(1, link="/five/0"), entry(2, link="/six/0")])
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert robot.statuses() == ["page", "failed"]
    assert "/six/5" in site.paths
    assert "/six/6" not in site.paths


def test_a_download_that_is_no_web_page_is_cut_short(robot, site):
    endless = (bytes(65536) for _ in range(4096))
    site["/feed.xml"] = feed([entry(1, link="/report")])
    site["/report"] = Reply(endless, headers={"Content-Type": "application/pdf"})
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert (robot.statuses(), "application/pdf" in robot.items()[0].text_reason) == (
        ["failed"],
        True,
    )
    assert robot.column("SELECT bytes FROM requests WHERE kind = 'page'") == [0]
    assert site.visits[-1].sent < 32 * 1024 * 1024
