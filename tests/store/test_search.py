import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aubebot.common.errors import AubeBotError
from aubebot.store.search import REFUSALS, Filters, count, find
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
    "cs": "elektrárna elektráren,Praha Praze,mosty mostu,zastávka zastávek,tramvaj tramvají,"
    "rozpočet rozpočtu,obec obce,volby voleb,služeb službami,pozemku pozemek,dům domě",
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
        '"énergies solaires"': [],
        '"ENERGIE solaire"': [a],
        "Les Énergies": [a, b],
        "UNE ÉNERGIE SOLAIRE": [a, b],
        "solaire ET chere": [b],
        "solaire et chere": [b],
        "nazaire OU pétrole": [a, c],
        "nazaire ou le pétrole": [a, c],
        "solaire NOT nazaire": [b],
        "solaire AND NOT(nazaire)": [b],
        "solaire SAUF nazaire": [b],
        "solaire –nazaire": [b],
        "solaire – nazaire": [a],
        "-le cher*": [b],
        "saint-naz*": [a],
        '"saint naz*"': [a],
        "(solaire nazaire) OR (pétrole cher)": [a, c],
        'solaire -(chère OR "solaire énergie")': [a],
        '-(solaire -"énergie solaire")': [a, c],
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
        "'; DROP TABLE items; -- %s \\": [],
    }
    assert {query: titles(robot.db, query) for query in expected} == expected


def test_quotation_marks_mean_that_very_word(robot):
    for hours, title in enumerate(("PARIS en fête", "Un pari fou", "La Cour", "Les cours")):
        item(robot.db, title, language="fr", hours_ago=hours)
    for query in ('"Paris"', "Paris -pari", 'Paris -"pari"'):
        assert titles(robot.db, query) == ["PARIS en fête"]
    assert titles(robot.db, '"cours"') == ["Les cours"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("(a OR b", "not closed"),
        ("a b) OR c", "not opened"),
        ("crane OR", "is missing"),
        ("crane ()", "is missing"),
        ("x AND y OR z", "two ways"),
        ("*voltaic", "end of a word"),
        ("ph*", "three letters"),
        ("?!", "no letter"),
        ("(" * 200 + "x" + ")" * 200, "too many"),
    ],
)
def test_a_query_that_cannot_be_read_says_why(robot, query, reason):
    with pytest.raises(AubeBotError, match=reason) as refusal:
        titles(robot.db, query)
    assert str(refusal.value) in REFUSALS


def test_any_nesting_means_what_logic_says(robot):
    chance, words = random.Random(1), ["tide", "wind", "coal", "salt"]
    texts = {" ".join(chance.choices(words, k=chance.randint(1, 4))) for _ in range(40)}
    for text in texts:
        item(robot.db, text, language="en")

    def expression(depth):
        if depth == 0 or chance.random() < 0.2:
            term = " ".join(chance.sample(words, chance.randint(1, 2)))
            return f'"{term}"' if " " in term else term, {text for text in texts if term in text}
        (a, in_a), (b, in_b) = expression(depth - 1), expression(depth - 1)
        ways = [(f"({a} OR {b})", in_a | in_b), (f"({a} {b})", in_a & in_b)]
        return chance.choice([*ways, (f"(-{a})", texts - in_a)])

    for query, expected in (expression(3) for _ in range(60)):
        assert set(titles(robot.db, query)) == expected, query


def test_a_phrase_is_found_late_in_a_long_text(robot):
    item(robot.db, "Long", body="de la " * 400 + "fin, de — l’histoire")
    assert titles(robot.db, '"fin de l\'histoire"') == ["Long"]


def test_authors_categories_publishers_and_notices_are_searched(robot):
    item(robot.db, "One", authors=["Zoé Kervaro"], categories=["Marées"], publisher="Port Matin")
    item(robot.db, "Two", publisher="nature.example", publisher_site="nature.example")
    item(robot.db, "Three", reference="MC12/2026", attachments=["Uzavírka Vodičkova.pdf"])
    expected = {"kervaro": "One", "marée": "One", '"port matin"': "One", "nature.example": "Two"}
    expected |= {"MC12/2026": "Three", "vodickova": "Three"}
    assert {query: "".join(titles(robot.db, query)) for query in expected} == expected
    assert titles(robot.db, "nature") == []
    assert "**Kervaro**" in robot.column("SELECT excerpt FROM search('kervaro')")[0]
    robot.sql("UPDATE items SET attachments = '{}'")
    assert titles(robot.db, "vodickova") == []


def test_a_number_that_is_an_id_and_part_of_a_name_is_asked_about(robot):
    item(robot.db, "first", source(robot.db, "Gazette"))
    item(robot.db, "second", source(robot.db, "Canal 1"))
    item(robot.db, "third", source(robot.db, "France 24", tags=["Énergie"]))
    with pytest.raises(AubeBotError, match=r"Canal 1.*Gazette.*name:1 or id:1"):
        titles(robot.db, "", source="1")
    chosen = [titles(robot.db, "", source=typed) for typed in ("id:1", "name:1", "2", "24")]
    assert chosen == [["first"], ["second"], ["second"], ["third"]]
    assert titles(robot.db, "", tag="energie") == ["third"]


def test_collected_since_reads_the_time_of_collection_and_matches_are_counted(robot):
    now = datetime.now(UTC)
    item(robot.db, "crane late", hours_ago=9000, collected_at=now)
    item(robot.db, "crane known", hours_ago=1)
    recently = now - timedelta(minutes=15)
    assert titles(robot.db, "crane", since=recently) == []
    assert titles(robot.db, "", collected_since=recently) == ["crane late"]
    assert count(robot.db, Filters("crane", collected_since=now - timedelta(days=200)), 9, 60) == 2
    item(robot.db, "crane third")
    assert count(robot.db, Filters("crane"), 2, 60) == 2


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


def test_no_query_is_a_database_error(robot):
    item(robot.db, "Crane", summary="a OR b")

    @settings(max_examples=150)
    @given(st.lists(st.sampled_from([*"-\"'*\\()|&!:@#é² ", " OR ", "a", "crane"]), max_size=10))
    def check(pieces):
        with suppress(AubeBotError):
            assert titles(robot.db, "".join(pieces)) in ([], ["Crane"])

    check()
