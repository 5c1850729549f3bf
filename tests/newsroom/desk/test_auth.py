import pytest

MERGE = {"story": [1, 2]}


def stories(robot):
    return len(set(robot.column("SELECT story_id FROM items")))


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--allow-host", "desk.example")])
def test_a_reachable_desk_needs_a_password(robot, options):
    assert "AUBEBOT_DESK_PASSWORD" in robot.cli("desk", *options, code=2).stderr


def test_the_password_guards_every_page_and_cannot_be_guessed_quickly(client_of):
    client = client_of("0.0.0.0", password="marée haute")
    for path in ("/", "/static/desk.css", "/stories/1/figure.svg", "/nowhere"):
        assert client.get(path).status_code == 401
    assert client.get("/", auth=("anyone", "marée haute")).status_code == 200
    answers = [client.get("/", auth=("anyone", f"guess {n}")).status_code for n in range(25)]
    assert answers[0] == 401 and set(answers) == {401, 429}


def test_only_its_own_names_are_answered(client_of):
    def status(client, host):
        return client.get("/drafts", headers={"Host": host}, auth=("", "p")).status_code

    local, shared = client_of(), client_of("0.0.0.0", ["Desk.example"], "p")
    assert status(local, "localhost:9") == 200
    assert {status(local, host) for host in ("127.0.0.1", "[::1]:9")} == {403}  # no cookie there
    others = ("other.example", "localhost.other.example", "192.0.2.1", "a@localhost", "")
    assert {status(local, host) for host in others} == {400}
    hosts = ("desk.example:443", "192.0.2.1:9", "other.example")
    assert [status(shared, host) for host in hosts] == [200, 200, 400]


def test_a_change_needs_the_token_and_the_desks_origin(robot, client):
    client.get("/")
    signed = MERGE | {"csrf_token": client.get_cookie("desk_token").value}
    changes = [
        rule.build(dict.fromkeys(rule.arguments, 1))[1]
        for rule in client.application.url_map.iter_rules()
        if "POST" in rule.methods
    ]
    assert {client.post(path, data=MERGE).status_code for path in changes} == {403}
    assert client.post("/stories/merge", data=MERGE | {"csrf_token": "é"}).status_code == 403
    for origin in ("http://localhost:9", "https://other.example", "null"):
        answer = client.post("/stories/merge", data=signed, headers={"Origin": origin})
        assert answer.status_code == 403
    assert stories(robot) == 4
    client.post("/stories/merge", data=signed, headers={"Origin": "http://localhost"})
    assert stories(robot) == 3
