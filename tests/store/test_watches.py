import pytest

from aubebot.common.errors import AubeBotError
from aubebot.store import exclusions, search, watches
from aubebot.store.search import Filters
from tests.support.collected import item, source


def found(db, watch_id):
    watches.record_matches(db)
    return sorted(row.title for row in watches.matches(db, watch_id, 100))


def test_new_means_newly_collected_or_newly_matching(robot):
    db = robot.db
    watches.add(db, "other", Filters("zeppelin"))
    item(db, "Crane there before")
    item(db, "Teaser there before")
    cranes = watches.add(db, "cranes", Filters("cranes"))
    item(db, "Crane with an old date", hours_ago=9000)
    item(db, "Teaser")
    assert found(db, cranes) == ["Crane with an old date"]
    robot.sql("UPDATE items SET body = 'A crane.'")
    assert watches.record_matches(db) == 2
    assert found(db, cranes) == ["Crane with an old date", "Teaser", "Teaser there before"]
    robot.sql("UPDATE items SET body = 'Nothing.'")
    watches.record_matches(db)
    robot.sql("UPDATE items SET body = 'A crane again.'")
    assert watches.record_matches(db) == 0


def test_a_watch_finds_what_its_search_finds(robot):
    db = robot.db
    port, other = source(db, "Écho du Port", tags=["Énergie"]), source(db, "Other")
    asked = [Filters(query) for query in ('"tidal power"', 'power -"tidal power"', "-coal", "tid*")]
    asked += [Filters("power", language="fr"), Filters(tag="energie"), Filters("coal", source="2")]
    asked += [Filters("(tidal power) OR coal", source="echo")]
    ids = [watches.add(db, str(number), filters) for number, filters in enumerate(asked)]
    for feed, language in ((port, "fr"), (other, "en")):
        for title in ("Tidal power", "Power, tidal", "Coal"):
            item(db, f"{title} {language}", feed, language=language)
    for watch_id, filters in zip(ids, asked, strict=True):
        searched = sorted(row.title for row in search.find(db, filters, 100))
        assert 0 < len(searched) < 6 and found(db, watch_id) == searched, filters


def test_an_edit_applies_from_then_on(robot):
    watch_id = watches.add(robot.db, "port", Filters("crane"))
    item(robot.db, "Crane")
    item(robot.db, "Ferry")
    watches.edit(robot.db, watch_id, "Port", Filters("ferry"), None)
    item(robot.db, "Second ferry", story_id=7)
    assert found(robot.db, watch_id) == ["Crane", "Second ferry"]
    assert watches.named(robot.db, "PORT").matches == 2
    assert watches.of_stories(robot.db, [7, 8]) == {7: ["Port"]}


def test_erased_and_deleted_items_leave_nothing_behind(robot):
    item_id = item(robot.db, "Crane", summary="A zeppelin.")
    watches.add(robot.db, "all", Filters("body"))
    robot.sql("UPDATE items SET body = 'A body.'")
    exclusions.erase(robot.db, [item_id])
    assert "zeppelin" not in str(robot.sql("SELECT * FROM watch_backlog"))
    item(robot.db, "Body")
    assert watches.record_matches(robot.db) == 1
    robot.sql("DELETE FROM items")
    assert robot.sql("SELECT * FROM watch_matches") == []


def test_a_bad_watch_is_refused(robot):
    watches.add(robot.db, "port", Filters("crane"))
    for name, filters, reason in [
        ("PORT", Filters("ferry"), "already"),
        (" ", Filters("ferry"), "needs a name"),
        ("a", Filters(), "needs a query"),
        ("a", Filters("(ferry"), "not closed"),
        ("a", Filters("ferry", tag="nowhere"), "nowhere"),
        ("a", Filters("ferry ntfy://topic"), "cannot hold an address"),
    ]:
        with pytest.raises(AubeBotError, match=reason):
            watches.add(robot.db, name, filters)
    assert [watch.name for watch in watches.listing(robot.db)] == ["port"]
