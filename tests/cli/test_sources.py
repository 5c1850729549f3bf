import subprocess
import sys

from lxml import etree

from aubebot.common.url_keys import article_key
from aubebot.store import sources
from tests.support.content import pages_asked, publish
from tests.support.robot import ROOT
from tests.support.web import Reply

A, B = "http://127.0.0.1:1/a", "http://127.0.0.1:1/b"


def test_importing_twice_changes_nothing_and_the_export_has_it_all(robot):
    listed = f"Our feeds\nName;URL;Tags\nMer;{A};sea\n;{B};\nTwice;{A.replace('p:', 'ps:')};wind\n"
    assert "2 added" in robot.cli("sources", "import", "-", stdin=listed).stdout
    everything = "SELECT xmin::text, *, (SELECT last_value FROM sources_id_seq) FROM sources"
    before = robot.sql(everything)
    assert [(s.url, s.name, s.tags) for s in before] == [(A, "Mer", ["sea", "wind"]), (B, None, [])]
    robot.cli("sources", "export", "list.opml")
    for file, stdin in ("-", listed), ("list.opml", None):
        assert "2 already there" in robot.cli("sources", "import", file, stdin=stdin).stdout
    assert robot.sql(everything) == before
    exported = etree.parse(robot.folder / "list.opml")
    assert exported.xpath("/opml/body/outline[@text='sea']/outline[@type='rss']/@xmlUrl") == [A]


def test_one_bad_line_imports_nothing_unless_told(robot):
    listed = f"{A}\nftp://127.0.0.1/\n{B}"
    assert "line 2: only http" in robot.cli("sources", "import", "-", stdin=listed, code=1).stderr
    assert robot.sql("TABLE sources") == []
    assert "line 2" in robot.cli("sources", "import", "-", "--skip-bad", stdin=listed).stderr
    assert robot.column("SELECT url FROM sources ORDER BY id") == [A, B]


def test_only_resume_reopens(robot):
    robot.add(A, B)
    robot.sql("UPDATE sources SET state = 'closed', failures = 5, misses = 2 WHERE id = 2")
    robot.sql(
        """INSERT INTO closures (source_id, request_id, urls, reason, closed_at)
           VALUES (2, 1, %s, 'HTTP 403', now())""",
        [article_key(B)],
    )
    robot.cli("sources", "pause", A, "nothing", code=1)
    assert robot.source().state == "active"
    robot.cli("sources", "pause", A, 2)
    robot.cli("sources", "remove", B)
    assert "Still closed" in robot.cli("sources", "add", A, B, "--tag", "sea").stdout
    assert [row.state for row in sources.listing(robot.db)] == ["paused", "closed"]
    robot.cli("sources", "resume", 1, 2)
    assert robot.sql("SELECT DISTINCT state, failures, misses FROM sources") == [("active", 0, 0)]
    assert robot.sql("SELECT * FROM closures WHERE lifted_at IS NULL") == []


def test_a_moved_source_is_known_by_both_addresses(robot):
    robot.add(A)
    robot.sql("UPDATE sources SET url = %s", B)
    assert robot.add(A, B) == ["unchanged"] * 2
    assert [sources.find(robot.db, url)[0].id for url in (A, B)] == [1, 1]


def test_removing_and_adding_again_can_change_the_scheme(robot):
    robot.add(A.replace("p:", "ps:"))
    sources.remove(robot.db, 1, delete_items=False)
    assert robot.add(A) == ["added"]
    assert robot.sql("SELECT id, url, added_url, state FROM sources") == [(1, A, A, "active")]


def test_removing_forgets_neither_the_interval_nor_the_pages_read(robot, site):
    robot.set_policy(feed_interval_seconds=900)
    url = publish(site, short=1, long=1)
    robot.add(url)
    robot.crawl()
    assert "Items kept: 2" in robot.cli("sources", "remove", "harbour gazette").stdout
    assert (sources.listing(robot.db), len(robot.items())) == ([], 2)
    assert "Items deleted: 2" in robot.cli("sources", "remove", url, "--delete-items").stdout
    robot.add(url)
    robot.crawl()
    assert (len(site.visits_to("/feed.xml")), robot.items()) == (1, [])
    robot.set_policy(feed_interval_seconds=0.05)
    robot.crawl()
    assert (len(robot.items()), pages_asked(site)) == (2, [1])


def test_make_run_imports_a_file_and_takes_no_missing_one_for_an_address(robot, site):
    def first_run(given):
        command = [sys.executable, ROOT / "scripts" / "first_run.py"]
        env = robot.env | {"SOURCES": given}
        return subprocess.run(command, cwd=robot.folder, env=env, capture_output=True, text=True)

    assert "No such file" in first_run("./feeds.opml").stderr
    (robot.folder / "my feeds.csv").write_text(f"url;name\n{publish(site, long=1)};Harbour")
    assert "Report 1" in first_run("my feeds.csv").stdout
    assert robot.column("SELECT name FROM sources") == ["Harbour"]


def test_a_pause_holds_in_a_run_under_way(robot, site):
    def pause(visit):
        sources.pause(robot.db, 1)
        return Reply(status=404)

    robot.add(publish(site, long=1))
    site["/robots.txt"] = pause
    robot.crawl()
    assert site.paths == ["/robots.txt"]
