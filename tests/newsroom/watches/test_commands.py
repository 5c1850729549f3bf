from tests.support.collected import item, source
from tests.support.receivers import SECRET


def test_a_watch_from_add_to_remove(robot, hook):
    feed = source(robot.db, tags=["mer"])
    item(robot.db, "Old crane", feed)
    options = ("--tag", "mer", "--notify", hook.url(), "--digest", "7h30")
    said = robot.cli("watch", "add", "port", "crane", "-toy", *options).stdout
    said += robot.cli("watch", "test", "port").stdout
    assert "Old crane" in said and "This is a test" in hook.bodies[0]
    item(robot.db, "New crane", feed)
    assert [row["title"] for row in robot.json("watch", "matches", "port")] == ["New crane"]
    robot.cli("watch", "edit", "port", "--digest", "")
    (listed,) = robot.json("watch", "list")
    expected = {"tag": "mer", "digest": None, "notify": ["json"], "waiting": 1}
    assert listed.items() >= expected.items() and listed["query"] == "crane -toy"
    hook.status = 500
    said += robot.cli("watch", "test", "port", code=1).stderr
    said += robot.cli("notify", "send", code=1).stderr + robot.cli("notify", "list").stdout
    assert said.count("HTTP 500") == 3 and SECRET not in said + str(listed)
    robot.cli("watch", "remove", "port")
    assert robot.sql("SELECT * FROM receivers") == []


def test_a_bad_address_is_refused_without_being_repeated(robot):
    refusal = robot.cli("watch", "add", "a", "b", "--notify", f"nosuch://{SECRET}", code=2).stderr
    assert "address 1" in refusal and SECRET not in refusal
    assert robot.sql("SELECT * FROM watches") == []


def test_the_operators_addresses(robot, mailbox):
    robot.cli("notify", "set", mailbox.url)
    robot.cli("notify", "test")
    assert mailbox.mails[0]["Subject"] == "AubeBot: test"
    robot.cli("notify", "off")
    assert "no address" in robot.cli("notify", "test", code=1).stderr
