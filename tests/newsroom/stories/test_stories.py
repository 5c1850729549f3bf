import threading

import numpy as np
import pytest

from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError
from aubebot.newsroom.stories import grouping, listing, meaning
from aubebot.newsroom.stories.grouping import group_new
from aubebot.newsroom.stories.publishers import publisher_of, without_signature
from aubebot.store.database import connect
from tests.newsroom.samples import TIDAL, add
from tests.support.content import LONG_TEXT, entry, feed

OTHERS = [
    "Un vaccin contre le paludisme autorisé au Ghana",
    "Le tramway de Brno roulera sans conducteur",
    "Des tomates cultivées sous panneaux solaires",
]


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    monkeypatch.setenv("AUBEBOT_SEMANTIC_MODEL", "off")


@pytest.fixture
def db(robot):
    return robot.db


def ids(db):
    return [row.story_id for row in db.execute("SELECT story_id FROM items ORDER BY id")]


def morning(db):
    """Items 1 to 3 are story 1; items 4 to 6 are stories 2 to 4."""
    for item in TIDAL:
        add(db, **item)
    for title in OTHERS:
        add(db, title)
    group_new(db)


def test_one_fact_is_one_story_whether_its_items_come_together_or_one_by_one(db):
    morning(db)
    assert ids(db) == [1, 1, 1, 2, 3, 4]
    db.execute("TRUNCATE items, stories, story_traits RESTART IDENTITY")
    for item in [*TIDAL, *({"title": title} for title in OTHERS)]:
        add(db, **item)
        assert group_new(db) == 1
    assert ids(db) == [1, 1, 1, 2, 3, 4]


def test_a_crawled_morning_is_listed(robot, web):
    for title in ("Harbour crane lifts its first container", "First container for harbour crane"):
        site = web.site()
        site["/feed.xml"] = feed([entry(1, title=title, dated=False)])
        robot.add(site.url("/feed.xml"))
    robot.set_policy(pages_total=0)
    robot.crawl()
    [story] = robot.json("stories")
    assert (story["publishers"], story["items"]) == (2, 2)
    assert ids(robot.db) == [story["id"]] * 2


def test_the_list_is_of_the_last_day_by_publishers_then_pace(db):
    for hours, title, sites in [(20, OTHERS[0], 2), (2, OTHERS[1], 2), (30, OTHERS[2], 4)]:
        for number in range(sites):
            add(db, f"{title}, {'dit ' * number}", f"paper{number}.test", hours_ago=hours)
    for item in TIDAL:
        add(db, **item, hours_ago=10)
    add(db, "Une imprimante géante construit une école", hours_ago=0)
    group_new(db)
    listed = listing.ranked(db)
    assert [(s.publishers, s.pace) for s in listed] == [(3, 0), (2, 2), (2, 0), (1, 1)]
    assert len(listing.ranked(db, hours=48)) == 5


@pytest.mark.parametrize(
    ("second", "publishers"),
    [
        ({"title": "À lire ce matin", "url": "http://www.gazette.test/articles/1#top"}, 1),
        ({"title": "Le port se modernise", "summary": f"(Agence) {LONG_TEXT[:300]}"}, 1),
        ({"title": "Une grue électrique au port - Vigie Matin"}, 1),
        ({"title": "Le port a sa grue électrique", "url": "https://eco.gazette.test/2"}, 1),
        ({"title": "Une grue électrique au port", "summary": TIDAL[1]["summary"]}, 2),
    ],
    ids=["same link", "wire text", "same headline", "same publisher", "its own text"],
)
def test_one_article_or_publisher_counts_once(db, second, publishers):
    add(db, "Une grue électrique au port", summary=LONG_TEXT[:400])
    group_new(db)
    add(db, site="vigie.test", **second)
    group_new(db)
    assert [(s.items, s.publishers) for s in listing.ranked(db)] == [(2, publishers)]


def test_a_feed_with_one_link_for_all_is_not_one_story(db):
    for title in [*OTHERS, "", "?"]:
        add(db, title, url="https://gazette.test/")
    group_new(db)
    assert len(set(ids(db))) == 5


def test_a_headline_that_returns_weeks_later_is_another_story(db):
    add(db, OTHERS[0], hours_ago=24 * 20)
    add(db, OTHERS[0])
    group_new(db)
    assert ids(db) == [1, 2]


def test_corrections_survive_later_grouping(robot, db):
    morning(db)
    robot.cli("stories", "merge", 2, 3)
    robot.cli("stories", "split", 1, 3)
    robot.cli("stories", "move", 6, 1)
    assert ids(db) == [1, 1, 5, 2, 2, 1]
    add(db, OTHERS[1], "late.test")
    add(db, **TIDAL[2] | {"site": "late.test"})
    group_new(db)
    assert ids(db) == [1, 1, 5, 2, 2, 1, 2, 5]
    assert {s.id: s.items for s in listing.ranked(db)} == {1: 3, 2: 3, 5: 2}
    assert [item["id"] for item in robot.json("stories", "show", 3)] == [4, 5, 7]
    assert "plongeurs" not in robot.cli("stories", "show", 1, "--json").stdout


def test_a_merged_id_leads_to_its_story_through_any_number_of_merges(db):
    morning(db)
    listing.merge(db, 3, [4])
    listing.merge(db, 2, [4])
    listing.merge(db, 1, [2])
    assert [listing.load(db, number).id for number in (1, 2, 3, 4)] == [1] * 4


@pytest.mark.parametrize(
    ("correct", "message"),
    [
        (lambda db: listing.merge(db, 1, [2, 99]), "no story 99"),
        (lambda db: listing.merge(db, 1, [1]), "Nothing to merge"),
        (lambda db: listing.split(db, 1, [1, 4]), "Item 4 is not in story 1"),
        (lambda db: listing.split(db, 1, [1, 2, 3]), "not all"),
        (lambda db: listing.move(db, [4, 10**30], 1), "no item 1000"),
        (lambda db: listing.load(db, 10**30), "no story 1000"),
    ],
)
def test_a_mistaken_correction_changes_nothing(db, correct, message):
    morning(db)
    with pytest.raises(AubeBotError, match=message):
        correct(db)
    assert ids(db) == [1, 1, 1, 2, 3, 4]


def test_a_story_given_in_sql_is_listed_and_keeps_its_id_to_itself(db):
    add(db, OTHERS[0], story_id=1)
    add(db, OTHERS[1])
    group_new(db)
    assert sorted(story.id for story in listing.ranked(db)) == ids(db) == [1, 2]


def test_deleted_items_leave_the_list(db):
    morning(db)
    db.execute("DELETE FROM items WHERE id IN (2, 3, 4)")
    assert {s.id: s.publishers for s in listing.ranked(db)} == {1: 1, 3: 1, 4: 1}


def test_nothing_waits_for_a_row_that_a_crawl_is_writing(robot, db, monkeypatch):
    monkeypatch.setattr(listing, "_LOCK_WAIT_SECONDS", 0.1)
    db.execute("SET lock_timeout = '5s'")
    for item in TIDAL:
        add(db, **item)
    with connect(Config.read(robot.env)) as crawl, crawl.transaction():
        crawl.execute("UPDATE items SET text_reason = 'being written' WHERE id = 2")
        assert group_new(db) == 2
        with pytest.raises(AubeBotError, match="try again"):
            listing.move(db, [1, 2], 1)
    assert ids(db) == [1, None, 1]
    group_new(db)
    assert ids(db) == [1, 1, 1]


def test_two_groupings_at_once_group_each_item_once(robot, db):
    for item in TIDAL:
        add(db, **item)
    counts = []

    def group():
        with connect(Config.read(robot.env)) as own:
            counts.append(group_new(own))

    threads = [threading.Thread(target=group) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (sorted(counts), ids(db)) == ([0, 0, 3], [1, 1, 1])


def test_the_window_is_bounded_and_a_backlog_starts_with_the_newest(db, monkeypatch):
    monkeypatch.setattr(grouping, "WINDOW_ITEMS", 4)
    monkeypatch.setattr(grouping, "BATCH_ITEMS", 2)
    for number in range(12):
        add(db, chr(ord("a") + number) * 3)
    waiting = []
    assert group_new(db, lambda done: waiting.append([story is None for story in ids(db)])) == 12
    assert waiting[1] == [True] * 8 + [False] * 4
    add(db, OTHERS[0])
    group_new(db)
    assert db.execute("SELECT count(*) FROM story_traits").fetchone().count == 4


def test_a_model_joins_translations_and_can_arrive_later(db, monkeypatch):
    add(db, OTHERS[0])
    group_new(db)
    subjects = {"Le blé résiste à la sécheresse": 0, "Weizen übersteht Dürre": 0}
    model = meaning.Model("toy", lambda texts: np.eye(8)[[subjects.get(t, 1) for t in texts]])
    monkeypatch.setattr(meaning, "installed_model", lambda: model)
    for title, language in zip([*subjects, OTHERS[0]], ["fr", "de", "fr"], strict=True):
        add(db, title, language=language)
        group_new(db)
    assert ids(db) == [1, 2, 2, 1]


def test_a_model_named_without_the_extra_is_an_error(monkeypatch):
    monkeypatch.setenv("AUBEBOT_SEMANTIC_MODEL", "some/model")
    monkeypatch.setattr(meaning, "find_spec", lambda name: None)
    with pytest.raises(AubeBotError, match="not installed"):
        meaning.installed_model()


def test_publishers_and_signatures():
    assert publisher_of("https://sport.paper.co.uk/a") == "paper.co.uk"
    assert publisher_of("https://one.blogspot.com/a") != publisher_of("https://two.blogspot.com/a")
    assert without_signature("La grue du port démarre | Gazette") == "La grue du port démarre"
    assert without_signature("La grue du port - un succès") == "La grue du port - un succès"
