"""The line on a network where a name and a connection cost time, beside stock Scrapy.

All on loopback. The resolver takes 80 ms for each question. The servers wait one round trip of
40 ms for TCP's handshake, one for TLS 1.3's, and one for each request.
"""

import ssl
import subprocess
import time
from pathlib import Path

import trustme

from benchmarks import capture
from benchmarks._installation import installation
from benchmarks.line import report
from tests.support.content import publish
from tests.support.robot import BIN, Robot
from tests.support.web import Site, Web

DNS_SECONDS = 0.08
ROUND_TRIP = 0.04
STOCK_SECONDS = 10


class DistantWeb(Web):
    """A visit's time starts with its connection, so the floor has the handshakes and no DNS."""

    def __init__(self, round_trip: float, service: float = 0) -> None:
        super().__init__(latency=round_trip + service)
        self.round_trip = round_trip
        self.connections = 0

    def _serve(self, site: Site, *rest: object) -> None:
        self.connections += 1
        time.sleep(self.round_trip * (2 if site.tls else 1))
        super()._serve(site, *rest)


def named_sites(web: Web, robot: Robot, count: int, secure: bool) -> dict[str, Site]:
    """By their origins, which the robot's resolver and its authorities now know."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) if secure else None
    sites = {f"paper{number}.test": web.site(tls=tls) for number in range(count)}
    robot.resolve({name: site.host for name, site in sites.items()})
    robot.env["TEST_DNS_SECONDS"] = str(DNS_SECONDS)
    if tls:
        authority = trustme.CA()
        authority.issue_cert(*sites).configure_cert(tls)
        robot.env["SSL_CERT_FILE"] = str(robot.folder / "authority.pem")
        authority.cert_pem.write_to_path(robot.env["SSL_CERT_FILE"])
    return {site.url("").replace(site.host, name): site for name, site in sites.items()}


def cycle(name: str, web: Web, hosts: int, secure: bool) -> None:
    with web, installation() as robot:
        sites = named_sites(web, robot, hosts, secure)
        for site in sites.values():
            publish(site, long=10)
        feeds = [f"{origin}/feed.xml" for origin in sites]
        robot.env["AUBEBOT_POLICY"] = "aubebot"
        robot.add(*feeds)
        robot.crawl()
        assert robot.column("SELECT count(body) FROM items") == [10 * hosts]
        robot.cli("audit")
        report(name, web)
        web.forget()
        (robot.folder / "feeds").write_text("\n".join(feeds))
        spider = Path(__file__).with_name("_stock_spider.py")
        command = [BIN / "scrapy", "runspider", spider, "-a", "feeds=feeds", "--nolog"]
        command += ["-s", f"CLOSESPIDER_TIMEOUT={STOCK_SECONDS}"]
        subprocess.run(command, cwd=robot.folder, env=robot.env, check=True, timeout=300)
        report(f"    stock Scrapy, for {STOCK_SECONDS} s at most", web)


class NoKeepAlive(DistantWeb):
    def _converse(self, *arguments: object) -> bool:
        super()._converse(*arguments)
        return False


def capture_seconds(web: DistantWeb) -> tuple[float, float]:
    """From the page's request to the last answer, and the whole command."""
    with web, installation("provena") as robot:
        [(origin, site)] = named_sites(web, robot, 1, secure=True).items()
        capture.publish(site)
        robot.set_policy(host_gap_seconds=0)
        began = time.perf_counter()
        robot.cli("capture", origin, "--out", "page.wacz")
        took = time.perf_counter() - began
        assert len(set(site.paths)) == capture.RESOURCES + 2 and web.most_sockets_open == 1
        return site.visits[-1].end - site.visits[1].start, took


def main(shared: Path) -> None:
    cycle("50 names, resolver alone, 100 ms answers", DistantWeb(0, 0.1), 50, secure=False)
    cycle("40 names, resolver, TLS and round trips", DistantWeb(ROUND_TRIP), 40, secure=True)
    for name, kind in (("closes each socket", NoKeepAlive), ("keeps its sockets", DistantWeb)):
        loading, whole = capture_seconds(web := kind(ROUND_TRIP))
        print(
            f"capture of {capture.RESOURCES} resources from a server that {name}: "
            f"{web.connections} connections, {loading:.2f} s to load, {whole:.2f} s in all"
        )
