"""A capture keeps its one socket while requests go to one origin."""

import gzip
from collections import Counter

from tests.evidence.package import Package
from tests.support.web import Reply, Web

SCRIPT = {"Content-Type": "text/javascript"}


def count_connections(monkeypatch):
    connections, serve = Counter(), Web._serve

    def counted(web, site, *rest):
        connections[site] += 1
        serve(web, site, *rest)

    monkeypatch.setattr(Web, "_serve", counted)
    return connections


def publish_scripts(site, sources):
    site["/"] = "<title>Scripts</title>Text" + "".join(
        f"<script src={source}></script>" for source in sources
    )
    for number in range(12):
        site[f"/{number}.js"] = Reply(f"var v{number}", headers=SCRIPT)


def test_resources_share_a_socket_and_two_are_never_open(robot, web, site, monkeypatch):
    connections, other = count_connections(monkeypatch), web.site()
    head = b"HTTP/1.1  200 OK\nX Odd/Name: caf\xe9\r\nContent-Type :text/javascript\r\n\r\n"
    other["/a.js"] = Reply(raw=head + b"document.title = 'Ran'")
    publish_scripts(site, [*(f"/{number}.js" for number in range(12)), other.url("/a.js")])
    robot.cli("capture", site.url(), "--out", "one.wacz")
    assert len(site.visits) == 14 and connections[site] <= 5
    assert web.most_sockets_open == 1
    package = Package(robot.folder / "one.wacz")
    assert package.pages[0]["title"] == "Ran"
    assert head in gzip.decompress(package.files["archive/data.warc.gz"])
    robot.cli("audit")


def test_a_request_lost_with_a_kept_socket_is_sent_again_on_the_record(robot, site):
    publish_scripts(site, [f"/{number}.js" for number in range(6)])
    replies = iter([Reply(raw=b""), site.routes["/4.js"]])
    site["/4.js"] = lambda visit: next(replies)
    robot.cli("capture", site.url(), "--out", "one.wacz")
    recorded = robot.column("SELECT url FROM requests ORDER BY id")
    assert recorded == [site.url(path) for path in site.paths]
    assert site.paths.count("/4.js") == 2
    assert Package(robot.folder / "one.wacz").answers()[site.url("/4.js")][1] == b"var v4"
