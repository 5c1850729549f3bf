import pytest

from aubebot.common.errors import AubeBotError
from aubebot.newsroom.drafts import corrections, material, publishing
from aubebot.newsroom.drafts.checking import check_draft
from aubebot.newsroom.watches.delivery import deliver
from aubebot.store import corrections as store
from aubebot.store import exclusions, notifications, publications
from tests.newsroom.drafts.support import GOOD, HEADLINE, draft_of
from tests.newsroom.samples import TIDAL, add
from tests.support.receivers import webhook

URL = "https://aube.test/la-mer"


def publish(db, story=1, url=URL, **content):
    draft = draft_of(material.load(db, story), **content)
    publishing.record(db, draft.material, draft.markdown(), check_draft(draft), url, "Editor A")


def changes(db):
    corrections.find(db)
    return [(row.item_id, row.kind, row.before, row.after) for row in store.listing(db)]


def reword(db, item_id, column, old, new):
    query = f"UPDATE items SET {column} = replace({column}, %s, %s) WHERE id = %s"
    assert db.execute(query, [old, new, item_id]).rowcount == 1


def test_from_the_command_line(robot, db):
    file = robot.folder / "article.md"
    file.write_text(GOOD)
    assert (
        "nothing was recorded"
        in robot.cli("publish", file, "--story", 1, "--url", URL, code=1).stderr
    )
    file.write_text(f"{GOOD}\n\nhttps://gazette.test/articles/1")
    robot.cli("publish", file, "--story", 1, "--url", "javascript:x", code=2)
    assert robot.column("SELECT id FROM publications") == []
    robot.cli("publish", file, "--story", 1, "--url", URL, "--author", "Editor A")
    [article] = robot.sql(
        "SELECT author, headline, text, title, figures FROM publications, citations"
    )
    assert article == (
        "Editor A",
        HEADLINE,
        file.read_text(),
        TIDAL[0]["title"],
        ["1,2 MW", "900 foyers"],
    )

    reword(db, 1, "title", "1,2 MW", "12 MW")
    headline, figure = robot.json("corrections")
    assert (headline["url"], headline["before"]) == (URL, TIDAL[0]["title"])
    assert (figure["kind"], figure["before"], figure["after"]) == ("figure", "1,2 MW", "12 MW")
    robot.cli("corrections", "--handled", headline["id"], "--handled", figure["id"])
    assert URL in robot.cli("exclude", "gazette.test", "--erase").stdout
    listed = robot.cli("corrections").stdout
    assert URL in listed and "was erased" in listed and "changed its" not in listed
    assert robot.column("SELECT id FROM requests") == []


def test_a_script_must_vouch_for_a_quotation_that_may_be_translated(robot, db):
    db.execute("UPDATE items SET language = 'en'")
    file = robot.folder / "article.md"
    file.write_text(f"{GOOD} « La centrale est restée muette ».\n\nhttps://gazette.test/articles/1")
    command = ("publish", file, "--story", 1, "--url", URL)
    assert "--yes" in robot.cli(*command, code=1, stdin="y\n").stderr
    assert robot.column("SELECT url FROM publications") == []
    robot.cli(*command, "--yes")
    assert robot.column("SELECT url FROM publications") == [URL]


def test_what_changes_no_fact_is_no_correction(db):
    publish(db, text="Le chantier tient ses 1,2 MW.", dropped=(3,))
    reword(db, 2, "summary", "1 200 kW mesurés mardi", "1,2 MW mesurés ce mardi")
    db.execute("UPDATE items SET body = 'Elle pèse 150 tonnes.' WHERE id = 2")
    db.execute("UPDATE items SET body = NULL, story_id = 7 WHERE id = 1")
    reword(db, 3, "title", "bat", "manque")
    assert changes(db) == []


def test_a_figure_taken_from_further_down_is_followed(db):
    db.execute(
        "UPDATE items SET body = 'Elle pèse 150 tonnes et coûte 8 millions d’euros.' WHERE id = 1"
    )
    publish(db, text="Voilà 150 tonnes sous la mer.")
    reword(db, 1, "body", "8 millions", "9 millions")
    assert changes(db) == []
    reword(db, 1, "body", "150", "15")
    [(_, kind, before, after)] = changes(db)
    assert kind == "figure" and before.startswith("150 t") and "15 t" in after


def test_a_correction_stays_until_it_is_handled_and_a_later_change_is_another(db):
    publish(db)
    reword(db, 3, "summary", "1,5", "1,4")
    assert changes(db) == changes(db) == [(3, "figure", "1,5 MW", "1,4 MW")]
    [seen] = store.listing(db)
    reword(db, 3, "summary", "1,4", "1,3")
    assert changes(db) == [(3, "figure", "1,5 MW", "1,3 MW")]
    assert not corrections.handle(db, seen.id, "Editor A")
    publish(db)
    assert corrections.handle(db, store.listing(db)[0].id, "Editor A")
    assert changes(db) == []
    reword(db, 3, "summary", "1,3", "1,5")
    assert changes(db) == [(3, "figure", "1,3 MW", "1,5 MW")]
    assert corrections.handle(db, store.listing(db)[0].id, "Editor A")
    reword(db, 3, "summary", "1,5", "1,3")
    assert changes(db) == [(3, "figure", "1,5 MW", "1,3 MW")]


def test_an_excluded_or_deleted_source_is_a_correction(db):
    publish(db)
    assert changes(db) == []
    exclusions.add(db, "domain", "courrier.test", None)
    db.execute("DELETE FROM items WHERE id = 3")
    assert changes(db) == [
        (2, "excluded", TIDAL[1]["title"], "courrier.test"),
        (3, "erased", TIDAL[2]["title"], ""),
    ]
    assert corrections.articles_citing(db, "courrier.test", []) == [URL]
    assert corrections.articles_citing(db, "other.test", []) == []
    exclusions.lift(db, "courrier.test")
    assert [kind for _, kind, _, _ in changes(db)] == ["erased"]


def test_each_correction_is_told_once_at_the_operators_address(robot, db):
    publish(db)
    reword(db, 3, "summary", "1,5", "1,4")
    with webhook() as hook:
        notifications.set_addresses(db, None, [hook.url()])
        for _ in range(2):
            deliver(db, robot.policy)
        exclusions.erase(db, [1])
        deliver(db, robot.policy)
    figure, erased = [body for body in hook.bodies if body.startswith(URL)]
    assert "vigie.test" in figure and "before: 1,5 MW\n  after: 1,4 MW" in figure
    assert "was erased" in erased and "1,4 MW" not in erased


def test_another_storys_article_keeps_its_address(db):
    add(db, "Le bac reprend", story_id=2)
    publish(db)
    with pytest.raises(AubeBotError, match="story 1"):
        publish(db, 2, text="Il repart.")
    assert publications.addresses(db, [1, 2]) == {1: URL}
