import pytest


@pytest.fixture
def robot(robot):
    robot.base = "praha-x"
    robot.set_policy()
    return robot
