"""Each promise is tested under both collecting policies, and the record must pass the audit."""

from datetime import UTC, datetime, timedelta

import pytest

from aubebot.reports.audit import audit
from tests.support.robot import Robot

# Under on-request, pages are read only when asked for: this editor asks for every short item.
EAGER_EDITOR = """
    CREATE FUNCTION pick() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        NEW.text_status = CASE WHEN NEW.page_url IS NULL THEN 'failed' ELSE 'pending' END;
        NEW.requested_at = NEW.collected_at; RETURN NEW; END $$;
    CREATE TRIGGER pick BEFORE INSERT ON items FOR EACH ROW
    WHEN (NEW.text_status = 'unrequested' AND NEW.feed_chars < 600) EXECUTE FUNCTION pick()"""


def pytest_generate_tests(metafunc):
    only = metafunc.definition.get_closest_marker("policy")
    metafunc.parametrize("base", only.args if only else ["aubebot", "praha-x"])


@pytest.fixture
def robot(server, tmp_path, base, request):
    began = datetime.now(UTC)
    robot = Robot(tmp_path, server.new_database(), base)
    if base == "praha-x" and not request.node.get_closest_marker("policy"):
        robot.sql(EAGER_EDITOR)
    yield robot
    breaches = [
        finding
        for finding in audit(robot.db, since=began, until=began + timedelta(days=30))
        if finding.breaches
    ]
    robot.close()
    assert breaches == []
