import pytest

from tests.support import receivers


@pytest.fixture
def hook():
    with receivers.webhook() as hook:
        yield hook


@pytest.fixture
def mailbox():
    with receivers.mailbox() as box:
        yield box
