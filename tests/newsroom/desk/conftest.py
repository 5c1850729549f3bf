import pytest

from aubebot.common.config import Config
from aubebot.newsroom.desk.auth import Auth
from aubebot.newsroom.desk.context import Desk
from aubebot.newsroom.desk.grouper import Grouper
from aubebot.newsroom.desk.recent import Recent
from aubebot.newsroom.desk.server import create
from tests.support.desk import morning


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

    def send(path, **form):
        form["csrf_token"] = client.get_cookie("desk_token").value
        return client.post(path, data=form, follow_redirects=True)

    return send
