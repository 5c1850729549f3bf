from tests.evidence.package import Package
from tests.support.web import Reply


def test_a_report_does_not_put_our_own_back_off_down_to_the_site(robot, site):
    robot.set_policy(feed_interval_seconds=900)
    site["/"] = "<title>Shop</title>Text<script src=/busy.js></script>"
    site["/busy.js"] = Reply(status=429)
    for name in ("first.wacz", "second.wacz"):
        robot.cli("capture", site.url(), "--out", name, code=None)
    assert len(site.visits_to("/")) == 1
    files = Package(robot.folder / "second.wacz").files
    report = next(data.decode() for name, data in files.items() if name.endswith("report.html"))
    assert "its own back-off" in report
    assert "asked for a pause" not in report and "site asked" not in report
