from tests.support.content import article, publish
from tests.support.web import Reply, redirect


def test_the_ledger_is_what_the_server_saw(robot, web, site):
    robot.add(publish(site, short=2))
    site["/articles/2"] = redirect("/story")
    site["/articles/1"] = Reply(raw=b"")
    site["/story"] = article()
    robot.crawl()
    rows = robot.sql("SELECT * FROM requests ORDER BY id")
    assert [row.url for row in rows] == [site.url(visit.path) for visit in site.visits]
    for row, visit in zip(rows, web.visits, strict=True):
        assert (row.headers, row.bytes, row.host) == (visit.headers, visit.sent, site.host)
        assert row.finished_at > row.started_at
        assert (row.run_id, row.source_id) == (1, robot.source().id)
    by_path = {visit.path: row for visit, row in zip(site.visits, rows, strict=True)}
    assert by_path["/story"].parent_id == by_path["/articles/2"].id
    assert (by_path["/articles/1"].status, by_path["/story"].status) == (None, 200)


def test_the_record_comes_first(robot, site):
    open_rows = []

    def look(visit):
        open_rows.extend(robot.column("SELECT url FROM requests WHERE finished_at IS NULL"))
        return Reply(status=500)

    site["/robots.txt"] = look
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert open_rows == [site.url("/robots.txt")]


def test_no_record_no_request(robot, site):
    robot.add(publish(site, long=1))
    robot.sql("ALTER TABLE requests ADD CHECK (kind <> 'feed')")
    assert "the database failed" in robot.crawl(code=1).stderr
    assert site.paths == ["/robots.txt"]
