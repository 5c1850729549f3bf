"""The morning's list: beats, watches, marks and what is new."""

from lxml import html

from aubebot.newsroom.stories import listing
from aubebot.newsroom.stories.grouping import group_new
from aubebot.store import watches
from aubebot.store.search import Filters
from tests.support.collected import item
from tests.support.desk import post_as, text_of


def listed(client, query=""):
    ids = html.fromstring(client.get(f"/?{query}").text).xpath("//input[@name='story']/@value")
    return list(map(int, ids))


def row(client, story):
    return text_of(client.get("/"), f"//li[@id='story-{story}']")


def grow(robot, story, publishers):
    added = [item(robot.db, f"Headline {story} {publishers} {n}") for n in range(publishers)]
    listing.move(robot.db, added, story)


def test_the_desk_and_the_command_list_a_beat_with_watch_matches_first(robot, client):
    robot.sql("UPDATE sources SET tags = '{Mer}' WHERE name LIKE '%Marine%'")
    assert listed(client) == [1, 3, 2, 4]
    watches.add(robot.db, "Voile", Filters("cargo"))
    beats = [
        ({}, [4, 1, 3, 2]),
        ({"query": "sable"}, [3]),
        ({"tag": "mer"}, [4, 1]),
        ({"language": "de"}, [2]),
        ({"watch": "voile"}, [4]),
        ({"watch": "voile", "query": "sable"}, []),
    ]
    for beat, expected in beats:
        assert listed(client, "&".join(f"{k}={v}" for k, v in beat.items())) == expected
        rows = robot.json("stories", *(f"--{name}={value}" for name, value in beat.items()))
        assert [story["id"] for story in rows] == expected
    assert "Watch: Voile" in row(client, 4) and "Watch" not in row(client, 1)
    assert robot.json("stories", "-n", 1)[0]["watches"] == ["Voile"]
    assert "No watch is named" in robot.cli("stories", "--watch", "judo", code=1).stderr


def test_a_story_is_on_the_beat_by_an_item_from_before_the_period(robot, client):
    listing.move(robot.db, [item(robot.db, "Un chantier naval", hours_ago=50)], 3)
    assert listed(client, "query=chantier") == [3]


def test_a_watch_whose_tag_has_gone_spoils_no_list(robot, client):
    watches.add(robot.db, "Tout", Filters(tag="énergie"))
    robot.sql("UPDATE sources SET tags = '{}'")
    assert listed(client) == [1, 3, 2, 4]
    assert "No source has the tag" in text_of(client.get("/watches/1"))


def test_stars_and_dismissals_are_ones_own_and_all_see_who_took_a_story(client_of, client, post):
    colleague = client_of(editor="Editor B")
    for path in ("/stories/3/starred", "/stories/3/taken", "/stories/2/dismissed"):
        post(path, on=1)
    views = {view: listed(client, f"view={view}") for view in ("", "starred", "dismissed")}
    assert views == {"": [1, 3, 4], "starred": [3], "dismissed": [2]}
    assert listed(colleague) == [1, 3, 2, 4] and listed(colleague, "view=starred") == []
    post_as(colleague, "/stories/3/taken", on=0)
    assert "Taken by Editor A" in row(colleague, 3)
    post_as(colleague, "/stories/3/taken", on=1)
    assert "Taken by Editor A, Editor B" in text_of(client.get("/stories/3"))


def test_a_star_and_a_taker_outlast_a_merge_and_the_day(robot, client, post):
    post("/stories/2/starred", on=1)
    post("/stories/2/taken", on=1)
    post("/stories/merge", story=[1, 2])
    robot.sql("UPDATE stories SET last_at = last_at - interval '3 days'")
    assert listed(client, "view=starred") == listed(client, "view=taken") == [1]
    post("/stories/1/taken", on=0)
    assert listed(client, "view=taken") == []


def test_a_dismissed_story_returns_when_it_has_grown_a_lot(robot, client, post):
    post("/stories/4/dismissed", on=1)
    grow(robot, 4, 1)
    assert 4 not in listed(client)
    grow(robot, 4, 2)
    assert 4 in listed(client) and listed(client, "view=dismissed") == []
    post("/stories/4/dismissed", on=1)
    assert 4 not in listed(client)


def test_nothing_is_marked_without_a_name(robot, client_of):
    assert "Give your name" in post_as(client_of(editor=" "), "/stories/1/taken", on=1).text
    assert robot.sql("SELECT * FROM story_marks") == []


def test_what_came_since_the_last_visit_is_marked(robot, client, post):
    def news():
        return text_of(client.get("/"), "//*[@class='badge new']")

    assert news() == ""
    grow(robot, 3, 2)
    item(robot.db, "Harbour crane lifts its first container")
    group_new(robot.db)
    assert news() == news() == "2 new items New"
    robot.sql("UPDATE desk_visits SET seen_at = seen_at - interval '1 hour'")
    grow(robot, 4, 1)
    assert news() == "1 new item"
    post("/stories/seen")
    assert news() == ""


def test_a_published_story_says_so(robot, client):
    robot.sql(
        """INSERT INTO publications (story_id, url, author, headline, text)
           VALUES (3, 'https://aube.example/sable', 'Editor A', 'Du sable', '')"""
    )
    assert "Published" in row(client, 3) and "Published" not in row(client, 1)


def test_a_story_names_the_papers_behind_an_aggregator(robot, client):
    robot.sql("UPDATE items SET source_id = 1, url = 'https://echo.example/go/' || id WHERE id > 5")
    robot.sql("UPDATE items SET publisher = 'La Vigie', publisher_site = 'v.example' WHERE id = 6")
    robot.sql(
        """UPDATE items SET publisher = 'port.example', publisher_site = 'port.example',
                            final_url = 'https://port.example/a' WHERE id = 7"""
    )
    assert "La Vigie, port.example" in row(client, 3) and "Écho" not in row(client, 3)
    assert "L’Écho des Îles" in row(client, 4)
