import pytest

from tests.evidence.package import Package
from tests.support.web import Reply


@pytest.mark.parametrize("asked", [False, True])
def test_a_pause_is_put_down_to_whoever_chose_it(robot, site, asked):
    robot.set_policy(feed_interval_seconds=900)
    site["/"] = "<title>Shop</title>Text<script src=/busy.js></script>"
    site["/busy.js"] = Reply(status=429, headers={"Retry-After": 900} if asked else {})
    for name in ("first.wacz", "second.wacz"):
        told = robot.cli("capture", site.url(), "--out", name, code=1).stderr
    assert len(site.visits_to("/")) == 1
    package = Package(robot.folder / "second.wacz")
    assert package.pages[0]["cause"] == ("pause_asked" if asked else "pause_chosen")
    for words in told, package.files["evidence/report.html"].decode():
        assert ("its own back-off" in words) != asked
        assert ("asked for a pause" in words or "site asked" in words) == asked
