import re
from functools import partial

import pytest

from aubebot.common.config import Config
from aubebot.newsroom.desk.auth import Auth
from aubebot.newsroom.desk.context import Desk
from aubebot.newsroom.desk.grouper import Grouper
from aubebot.newsroom.desk.recent import Recent
from aubebot.newsroom.desk.server import create
from tests.support.desk import browser_page, morning, post_as


@pytest.fixture
def client_of(robot):
    """A client of the application itself, with no server and no grouping."""
    morning(robot.db)
    config = Config.read(robot.env)

    def make(host="127.0.0.1", names=(), password=None, editor="Editor A"):
        """Without a password, it has come in by the link and given that name."""
        desk = Desk(config, Grouper(), Recent(config, first_seconds=60))
        auth = Auth(host, names, password)
        client = create(desk, auth).test_client()
        if auth.secret:
            client.get("/name", query_string={"token": auth.secret})
            token = client.get_cookie("desk_token").value
            client.post("/name", data={"name": editor, "csrf_token": token})
        return client

    return make


@pytest.fixture
def client(client_of):
    return client_of()


@pytest.fixture
def post(client):
    client.get("/drafts")
    return partial(post_as, client)


@pytest.fixture(params=[(1280, 800), (360, 740)], ids=["desktop", "phone"])
def page(robot, request):
    """A browser that fails the test on any error of a script or of the page's policy."""
    morning(robot.db)
    complaints = []
    with browser_page(viewport=dict(zip(("width", "height"), request.param, strict=True))) as page:
        page.on("console", lambda said: complaints.append(f"{said.text} {said.location['url']}"))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        yield page
    assert [
        text for text in complaints if not re.search("status of 400|404.*/stories/99$", text)
    ] == []
