"""A notice board through whole runs: its facts, and notices that leave it."""

from datetime import date

from tests.reading.feeds.test_json_feed import board, notice
from tests.support.web import Reply


def closure(number, street="Korunní"):
    return notice(
        iri=f"urn:notice:{number}",
        číslo_jednací=f"MHMP {number}/2026",
        vyvěšení={"datum": "2026-09-03"},
        relevantní_do={"datum": "2026-09-18"},
        agenda=[{"název": {"cs": "Doprava"}}],
        dokument=[{"název": {"cs": f"Uzavírka {street}.pdf"}, "url": f"/{number}.pdf"}],
    )


def test_notices_keep_their_facts_until_they_have_been_gone_long_enough(robot, site):
    def read(*notices):
        site["/board.json"] = Reply(board(*notices))
        robot.crawl()
        return robot.sql("SELECT * FROM items ORDER BY guid")

    robot.set_policy(extends="praha-x", withdrawn_seconds=3600)
    robot.add(site.url("/board.json"))
    first, *others = read(closure(1, "Slezská"), closure(2), closure(3))
    assert len(others) == 2
    assert (first.reference, first.categories) == ("MHMP 1/2026", ["Doprava"])
    assert (first.published_on, first.ends_on) == (date(2026, 9, 3), date(2026, 9, 18))
    assert [found["id"] for found in robot.json("search", "slezska")] == [first.id]

    items = read(closure(2), closure(3), closure(4))
    assert [bool(item.withdrawn_at) for item in items] == [True, False, False, False]
    assert items[0].attachments == ["Uzavírka Slezská.pdf"]

    robot.sql("UPDATE items SET withdrawn_at = withdrawn_at - interval '2 hours'")
    gone, kept, *_ = read(closure(2), closure(3), closure(4))
    assert (gone.title, gone.summary, gone.attachments) == ("", "", [])
    assert kept.title
    assert robot.json("search", "slezska") == []

    back, *others = read(closure(1, "Slezská"), closure(2), closure(3), closure(4))
    assert (back.id, back.summary, back.withdrawn_at) == (first.id, first.summary, None)
    assert (len(others), robot.sql("TABLE item_revisions")) == (3, [])
    assert set(site.paths) == {"/robots.txt", "/board.json"}
