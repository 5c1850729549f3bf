import re
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from aubebot.newsroom.desk.guesses import Guesses
from tests.support.desk import opener, running_desk

MERGE = {"story": [1, 2]}


def path_of(rule):
    """One of the addresses that a rule answers."""
    return re.sub(r"<any\((\w+)[^>]*>|<[^>]*>", lambda found: found[1] or "1", rule.rule)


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


def test_without_a_password_nothing_is_served_without_the_links_secret(robot, client):
    stranger = client.application.test_client()
    rules = client.application.url_map.iter_rules()
    for rule in (rule for rule in rules if rule.endpoint != "feeds.read"):
        path = path_of(rule)
        for query in ("", "?token=", "?token=é"):
            answer = stranger.open(path + query, method="POST" if "POST" in rule.methods else "GET")
            assert answer.status_code == 403 and "Open the link" in answer.text, path


def test_a_restart_changes_the_link_but_signs_nobody_out(robot):
    with running_desk(robot) as first:
        signed_in = opener(first)
    with running_desk(robot) as second:
        assert signed_in(f"{second}/sources").status == 200
        with pytest.raises(HTTPError, match="403"):
            urlopen(first.link.replace(first, second))


def test_wrong_passwords_lock_out_nobody_who_has_signed_in(client_of):
    colleague = client_of(password="p")
    colleague.get("/", auth=("Editor A", "p"))
    guesser, script = (colleague.application.test_client(use_cookies=False) for _ in range(2))
    for name in ("Editor B", "Editor A"):
        assert script.get("/name", auth=("Editor A", "p")).status_code == 200
        answers = [guesser.get("/", auth=(name, str(n))).status_code for n in range(21)]
        assert 429 in answers
        assert 'value="Editor A"' in colleague.get("/name", auth=("Editor A", "p")).text


def test_past_the_limit_the_right_password_gets_no_answer(monkeypatch):
    guesses = Guesses()
    monkeypatch.setattr("time.monotonic", lambda: 0)
    assert [guesses.allow("::1", str(n), right=False) for n in range(11)] == [True] * 10 + [False]
    assert not guesses.allow("::1", "new", right=True)
    monkeypatch.setattr("time.monotonic", lambda: 60)
    assert guesses.allow("::1", "new", right=True)


def test_a_new_password_signs_everybody_out(client_of):
    before, after = client_of(password="old"), client_of(password="new")
    cookie = before.get("/name", auth=("A", "old")).headers.getlist("Set-Cookie")[-1].split(";")[0]
    for client, status in ((before, 200), (after, 401)):
        bare = client.application.test_client(use_cookies=False)
        assert bare.get("/name", headers={"Cookie": cookie}).status_code == status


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
        path_of(rule) for rule in client.application.url_map.iter_rules() if "POST" in rule.methods
    ]
    assert {client.post(path, data=MERGE).status_code for path in changes} == {403}
    assert client.post("/stories/merge", data=MERGE | {"csrf_token": "é"}).status_code == 403
    for origin in ("http://localhost:9", "https://other.example", "null"):
        answer = client.post("/stories/merge", data=signed, headers={"Origin": origin})
        assert answer.status_code == 403
    assert stories(robot) == 4
    client.post("/stories/merge", data=signed, headers={"Origin": "http://localhost"})
    assert stories(robot) == 3
