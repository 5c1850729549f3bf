from tests.support.content import LONG_TEXT, entry, feed
from tests.support.web import Reply

DATE = "Sunday, 01-Mar-26 08:49:37 GMT"
ENTRIES = [entry(1, text=LONG_TEXT)]


def validators_sent(site):
    return [
        (visit.headers.get("if-none-match"), visit.headers.get("if-modified-since"))
        for visit in site.visits_to("/feed.xml")
    ]


def test_validators_go_back_byte_for_byte_and_are_replaced_as_a_pair(robot, site):
    robot.add(site.url("/feed.xml"))
    replies = (
        feed(ENTRIES, ETag='W/"caf\xe9  1"', Last_Modified=DATE),
        Reply(status=304),
        feed(ENTRIES, ETag="unquoted"),
        feed(ENTRIES),
        feed(ENTRIES),
    )
    for site["/feed.xml"] in replies:
        log = robot.crawl().stderr
    first = ('W/"caf\xe9  1"', DATE)
    assert validators_sent(site) == [(None, None), first, first, ("unquoted", None), (None, None)]
    assert "0 read, 1 unchanged" in log


def test_a_bad_answer_leaves_the_validators_alone(robot, site):
    robot.add(site.url("/feed.xml"))
    replies = (feed(ENTRIES, ETag='"good"'), Reply("<html>Oops", headers={"ETag": '"bad"'}), feed())
    for site["/feed.xml"] in replies:
        robot.crawl()
    assert validators_sent(site)[2] == ('"good"', None)
