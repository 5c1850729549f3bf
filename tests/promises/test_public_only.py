import ssl

import trustme

from tests.support.content import article, entry, feed, publish
from tests.support.web import redirect


def test_a_typed_loopback_origin_opens_nothing_else(robot, web):
    del robot.env["AUBEBOT_TRUSTED_NETWORKS"]
    typed, other_port, other_source = (web.site("127.0.0.1") for _ in range(3))
    private = other_port.url("/admin")
    disguises = [
        private.replace("127.0.0.1", name) for name in ("2130706433", "[::ffff:127.0.0.1]")
    ]
    links = ["/own", "/hop", private, other_source.url("/page"), "file:///etc/passwd", *disguises]
    robot.set_policy(pages_per_source=10)
    typed["/feed.xml"] = feed(entry(number, link) for number, link in enumerate(links))
    typed["/own"] = article()
    typed["/hop"] = redirect(private.replace("127.0.0.1", "localhost"))
    other_source["/feed.xml"] = feed()
    robot.add(typed.url("/feed.xml"), other_source.url("/feed.xml"))
    robot.crawl()
    assert (other_port.visits, other_source.paths) == ([], ["/robots.txt", "/feed.xml"])
    assert robot.statuses() == ["page"] + ["failed"] * 6
    assert "not a public address" in robot.items()[2].text_reason


def test_a_trusted_network_is_reachable_and_its_neighbour_is_not(robot, web, site):
    inside, outside = web.site("127.2.0.1"), web.site("127.3.0.1")
    robot.env["AUBEBOT_TRUSTED_NETWORKS"] = "127.9.0.0/16, 127.2.0.0/16"
    inside["/"] = outside["/"] = article()
    site["/feed.xml"] = feed([entry(1, inside.url()), entry(2, outside.url())])
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    assert (inside.paths, outside.visits) == (["/robots.txt", "/"], [])


def test_certificates_are_verified(robot, web, tmp_path):
    known, stranger = trustme.CA(), trustme.CA()
    known.cert_pem.write_to_path(tmp_path / "authority.pem")
    robot.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    for authority, name in ((known, "127.0.0.1"), (stranger, "127.0.0.1"), (known, "other.test")):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(tls)
        robot.add(publish(web.site("127.0.0.1", tls=tls), long=1))
    robot.crawl()
    assert [site.paths for site in web.sites] == [["/robots.txt", "/feed.xml"], [""], [""]]
    assert "bad certificate" in robot.source(1).last_error
    assert web.most_sockets_open == 1
