import pytest
from hypothesis import HealthCheck, settings

from tests.support.robot import Robot
from tests.support.server import temporary_server
from tests.support.simulation import SharedClock
from tests.support.web import Web

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    with temporary_server() as server:
        yield server


@pytest.fixture
def robot(server, tmp_path):
    robot = Robot(tmp_path, server.new_database())
    yield robot
    robot.close()


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture
def site(web):
    return web.site()


@pytest.fixture
def clock(web, tmp_path):
    """Simulated time, which the publishers' records follow."""
    clock = SharedClock(tmp_path / "clock")
    web.clock = clock.now
    return clock
