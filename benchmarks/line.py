"""A cycle's length, first request to last answer, against the floor that politeness sets."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks._installation import installation
from tests.support.content import publish
from tests.support.robot import BIN
from tests.support.web import Web, gaps

GAP = 1.5


def floor(web: Web, gap: float = GAP) -> float:
    """The larger of all service times added up and the longest host's chain with its gaps."""
    service = [sum(visit.end - visit.start for visit in site.visits) for site in web.sites]
    chains = [s + gap * (len(site.visits) - 1) for s, site in zip(service, web.sites, strict=True)]
    return max(sum(service), *chains)


def report(name: str, web: Web, gap: float = GAP) -> None:
    took = max(visit.end for visit in web.visits) - web.visits[0].start
    shortest = min(seen for site in web.sites for seen in gaps(site.visits))
    print(
        f"{name}: {len(web.visits)} requests in {took:.2f} s, "
        f"{took / floor(web, gap):.2f} x the floor; "
        f"sockets open at once {web.most_sockets_open}, shortest gap {shortest:.2f} s"
    )


def main(shared: Path) -> None:
    with Web(latency=0.1) as web, installation() as robot:
        feeds = [publish(web.site(), short=3) for _ in range(20)]
        robot.env["AUBEBOT_POLICY"] = "aubebot"
        robot.add(*feeds)
        robot.crawl()
        assert robot.statuses() == ["page"] * 60
        report("AubeBot", web)
        web.forget()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "feeds").write_text("\n".join(feeds))
            spider = Path(__file__).with_name("_stock_spider.py")
            command = [BIN / "scrapy", "runspider", spider, "-a", "feeds=feeds", "--nolog"]
            subprocess.run(command, cwd=folder, check=True, timeout=600)
        report("stock Scrapy", web)
