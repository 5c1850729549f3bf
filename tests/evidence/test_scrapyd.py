from urllib.parse import urlencode

from tests.evidence.package import Package
from tests.evidence.shown import START, Shown
from tests.evidence.test_screens import PAGES
from tests.running.test_packages import checkout, python, start_node  # noqa: F401
from tests.support.web import wait_until


def test_an_egg_deployed_to_scrapyd_captures(robot, site, start_node, tmp_path):  # noqa: F811
    site["/"], out = START + PAGES["app"], tmp_path / "out.wacz"
    node = start_node()
    form = {"project": "aubebot", "spider": "capture", "urls": site.url(), "out": out}
    job = node.ask("schedule.json", urlencode(form | {"timezone": "Asia/Tokyo"}).encode())["jobid"]
    wait_until(lambda: node.ask(f"status.json?job={job}")["currstate"] == "finished", 180)

    assert "Pages: 1 captured." in (node.folder / f"logs/aubebot/capture/{job}.log").read_text()
    package = Package(out)
    assert Shown(package, package.pages[0]).heights(20, x=600) == [200] * 20
    assert package.job["browser"]["timezone"] == "Asia/Tokyo"
    robot.cli("verify", out)
