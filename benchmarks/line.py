"""A cycle's length, first request to last answer, against the floor that politeness sets."""

import ssl
import subprocess
from collections.abc import Callable
from pathlib import Path

import trustme

from benchmarks._installation import installation
from tests.support.content import publish
from tests.support.robot import BIN, Robot
from tests.support.web import Site, Web, gaps

GAP = 1.5
SLOW = "User-agent: *\nCrawl-delay: 10\n"


def floor(web: Web, gap: float = GAP) -> float:
    """The larger of all service times added up and the longest host's chain with its gaps."""

    def service(site: Site) -> float:
        return sum(visit.end - visit.start for visit in site.visits)

    def chain(site: Site) -> float:
        own_gap = 10 if site.routes.get("/robots.txt") == SLOW else gap
        return service(site) + own_gap * (len(site.visits) - 1)

    return max(sum(map(service, web.sites)), *map(chain, web.sites))


def report(name: str, web: Web, gap: float = GAP) -> None:
    took = max(visit.end for visit in web.visits) - web.visits[0].start
    shortest = min(seen for site in web.sites for seen in gaps(site.visits))
    print(
        f"{name}: {len(web.visits)} requests in {took:.2f} s, "
        f"{took / floor(web, gap):.3f} x the floor; "
        f"sockets open at once {web.most_sockets_open}, shortest gap {shortest:.2f} s",
        flush=True,
    )


def with_pages(web: Web, robot: Robot) -> tuple[list[str], int]:
    return [publish(web.site(), short=3) for _ in range(20)], 60


def over_tls(web: Web, robot: Robot) -> tuple[list[str], int]:
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    feeds = [publish(web.site(tls=tls), short=3) for _ in range(20)]
    authority.issue_cert(*(site.host for site in web.sites)).configure_cert(tls)
    robot.env["SSL_CERT_FILE"] = str(robot.folder / "authority.pem")
    authority.cert_pem.write_to_path(robot.env["SSL_CERT_FILE"])
    return feeds, 60


def feeds_only(web: Web, robot: Robot) -> tuple[list[str], int]:
    return [publish(web.site(), long=10) for _ in range(1000)], 10_000


def skewed(web: Web, robot: Robot) -> tuple[list[str], int]:
    """The hosts with the longest chains are added last, where a plain queue would leave them."""
    feeds = [publish(web.site(), long=10) for _ in range(200)]
    for _ in range(5):
        site = web.site()
        site["/robots.txt"] = SLOW
        feeds += [publish(site, long=10, path=f"/{n}.xml") for n in range(3)]
    big = web.site()
    feeds += [publish(big, long=10, path=f"/{n}.xml") for n in range(30)]
    return feeds, 10 * len(feeds)


def measure(name: str, make: Callable[[Web, Robot], tuple[list[str], int]]) -> None:
    with Web(latency=0.1) as web, installation() as robot:
        feeds, items = make(web, robot)
        robot.env["AUBEBOT_POLICY"] = "aubebot"
        robot.add(*feeds)
        robot.crawl()
        assert robot.column("SELECT count(body) FROM items") == [items]
        robot.cli("audit")
        report(name, web)
        web.forget()
        (robot.folder / "feeds").write_text("\n".join(feeds))
        spider = Path(__file__).with_name("_stock_spider.py")
        command = [BIN / "scrapy", "runspider", spider, "-a", "feeds=feeds", "--nolog"]
        subprocess.run(command, cwd=robot.folder, check=True, timeout=600)
        report("    stock Scrapy, for a minute at most", web)


def main(shared: Path) -> None:
    measure("20 hosts with 3 pages each", with_pages)
    measure("the same over TLS", over_tls)
    measure("skewed", skewed)
    measure("1,000 hosts, feeds only", feeds_only)
