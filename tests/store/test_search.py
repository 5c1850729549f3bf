import random
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.common.errors import AubeBotError
from aubebot.store.search import Filters, find
from tests.support.collected import item, source

SAME = {
    "fr": "energies L'énergie,ÉOLIENNE éoliennes,journal journaux,réseaux réseau,travail travaux,"
    "coeur cœur,co2 CO₂,pays pays,gaz gaz,jeu jeux,l’eau eaux,européennes européen",
    "en": "batteries battery,gas gases,child children,analyses analysis,EVs EV,tax taxes,"
    "Intel's Intel,Tesla Tesla’s,leaf leaves",
    "pt": "eleição eleições,paineis painel,viagem viagens,luz luzes,jornais jornal,país países",
    "de": "Häuser Haus,Strasse Straßen,Kraftwerk Kraftwerke,Museum Museen,Forscherin Forscherinnen,"
    "Batterien Batterie,Bus Busse,Gas Gase",
    "es": "panel paneles,luces luz,elección elecciones,ley leyes,ciudades ciudad,nino niños",
    "cs": "elektrárna elektráren,Praha Praze,mosty mostu,zastávka zastávek,tramvaj tramvají",
    "pl": "elektrownia elektrowni,Łódź lodz,mostów most,samochody samochodów",
}


def titles(db, query, **filters):
    return [row.title for row in find(db, Filters(query, **filters), 100)]


@pytest.mark.parametrize("language", SAME)
def test_accents_case_and_plurals_do_not_matter(robot, language):
    pairs = [pair.split() for pair in SAME[language].split(",")]
    for _, written in pairs:
        item(robot.db, written, language=language)
        item(robot.db, written, language=None)
    assert [(typed, titles(robot.db, typed)) for typed, _ in pairs] == [
        (typed, [written, written]) for typed, written in pairs
    ]


def test_one_languages_endings_are_not_tried_on_another(robot):
    for title in ("party", "care", "university"):
        item(robot.db, title, language="en")
    assert titles(robot.db, "part OR car OR universe") == []


def test_the_query_language(robot):
    a, b, c = "L'énergie solaire à Saint-Nazaire", "Solaire : une énergie chère", "Le pétrole cher"
    for hours, title in enumerate((a, b, c)):
        item(robot.db, title, language="fr", hours_ago=hours)
    expected = {
        "solaire energie": [a, b],
        "les énergies": [a, b],
        "solaire AND chere": [b],
        '"énergies solaires"': [a],
        "« énergie solaire »": [a],
        '"énergie solaire': [a],
        "solaire -nazaire": [b],
        'solaire -"énergie solaire"': [b],
        "-energies": [c],
        "saint-nazaire": [a],
        "nazaire OR pétrole": [a, c],
        '"énergie solaire" OR pétrole': [a, c],
        "nazaire OR pétrole cher": [c],
        "sol* -chèr*": [a],
        "le": [c],
        "": [a, b, c],
        "?!": [],
        "'); DROP TABLE items; --": [],
    }
    assert {query: titles(robot.db, query) for query in expected} == expected


def test_a_phrase_does_not_run_from_the_title_into_the_summary(robot):
    item(robot.db, "Tidal", summary="power")
    assert titles(robot.db, "tidal power") == ["Tidal"]
    assert titles(robot.db, '"tidal power"') == []


def test_filters(robot):
    port = source(robot.db, "Écho du Port", tags=["Mer"])
    item(robot.db, "crane new", port, language="en", hours_ago=1)
    item(robot.db, "crane old", port, language="fr", hours_ago=100)
    item(robot.db, "crane other", hours_ago=2, published_at=None)
    day_ago = datetime.now(UTC) - timedelta(days=1)
    assert titles(robot.db, "crane", since=day_ago) == ["crane new", "crane other"]
    assert titles(robot.db, "crane", until=day_ago) == ["crane old"]
    assert titles(robot.db, "crane", language="fr") == ["crane old"]
    for chosen in ({"source": str(port)}, {"source": "echo du"}, {"tag": "mer"}):
        assert titles(robot.db, "crane", **chosen) == ["crane new", "crane old"]
    for mistyped in ({"source": "nowhere"}, {"tag": "nowhere"}):
        with pytest.raises(AubeBotError, match="nowhere"):
            titles(robot.db, "crane", **mistyped)
    with pytest.raises(AubeBotError, match="32 words"):
        titles(robot.db, "word " * 33)


def test_matches_of_any_age_come_newest_first_and_once(robot):
    chance, feed = random.Random(1), source(robot.db)
    ages = sorted(2 ** chance.uniform(0, 19) for _ in range(120))
    ids = {age: item(robot.db, "crane", feed, age) for age in chance.sample(ages, len(ages))}
    pages = [find(robot.db, Filters("crane"), 25, skip) for skip in range(0, 150, 25)]
    assert [row.id for page in pages for row in page] == [ids[age] for age in ages]


def test_the_excerpt_shows_the_match(robot):
    filler = "Rien à signaler sur ce point précis. " * 60
    item(robot.db, "L'Énergie <b>", summary="Bref.", body=f"{filler}Les énergies marines. {filler}")
    (row,) = robot.sql("SELECT * FROM search('energie')")
    assert row.marked_title == "L'**Énergie** <b>"
    assert "Les **énergies** marines." in row.excerpt
    assert row.excerpt[0] == row.excerpt[-1] == "…" and len(row.excerpt) < 240


def test_the_index_follows_the_text_and_nothing_else(robot):
    item(robot.db, "Crane")
    robot.sql("UPDATE items SET body = 'A zeppelin.'")
    assert titles(robot.db, "zeppelins") == ["Crane"]
    written = robot.column("SELECT xmin::text FROM search_index")
    robot.sql("UPDATE items SET text_status = 'failed', story_id = NULL, title = title")
    assert robot.column("SELECT xmin::text FROM search_index") == written
    robot.sql("UPDATE items SET body = NULL")
    assert titles(robot.db, "zeppelin") == []
    assert "zeppelin" not in robot.column("SELECT words FROM search_index")[0]
    robot.sql("DELETE FROM items")
    assert robot.sql("SELECT * FROM search_index") == []


def test_no_text_is_too_odd_to_store(robot):
    body = "x" * 5000 + " 語" * 5000 + "".join(f" w{number}" for number in range(300_000))
    item(robot.db, "Crane", body=body, published_at=datetime(1, 1, 2, tzinfo=UTC))
    assert titles(robot.db, "w77") == ["Crane"]


def test_no_query_is_a_syntax_error(robot):
    item(robot.db, "Crane", summary="a OR b")

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from([*"-\"'*\\()|&!:@#é² ", " OR ", "a", "crane"]), max_size=10))
    def check(pieces):
        assert titles(robot.db, "".join(pieces)) in ([], ["Crane"])

    check()
