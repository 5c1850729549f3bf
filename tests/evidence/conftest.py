import pytest

from tests.support.robot import Robot


@pytest.fixture
def robot(server, tmp_path):
    robot = Robot(tmp_path, server.new_database(), "provena")
    yield robot
    robot.close()
