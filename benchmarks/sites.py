"""The weekly check of 300 sites, against the floor that politeness sets."""

from pathlib import Path

from benchmarks._installation import installation
from benchmarks.line import report
from tests.sites.publishing import PNG, import_sites, publish_home
from tests.support.web import Web, gaps

SITES = 300
PADDING = '<div class="card"><a href="/story">A headline of the day</a></div>' * 1500  # 100 kB


def main(shared: Path) -> None:
    with Web(latency=0.05) as web, installation() as robot:
        robot.env["AUBEBOT_POLICY"] = "praha-x"
        gap = robot.policy.host_gap_seconds
        import_sites(robot, *(publish_home(web.site(), body=PADDING) for _ in range(SITES)))
        robot.crawl(spider="sites")
        assert all(site.paths == ["/robots.txt", "/", "/favicon.ico"] for site in web.sites)
        assert robot.column("SELECT count(*) FROM sites WHERE alive AND icon = %s", PNG) == [SITES]
        assert web.most_sockets_open == 1
        assert min(between for site in web.sites for between in gaps(site.visits)) >= gap
        robot.cli("audit")
        report(f"{SITES} sites, 50 ms an answer", web, gap)
