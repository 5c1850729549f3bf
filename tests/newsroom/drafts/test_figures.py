from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.newsroom.drafts.figures import Figure, candidates, key_figure, typed
from aubebot.newsroom.drafts.illustration import illustrate
from aubebot.newsroom.quantities.numbers import numbers_in
from benchmarks.figures import labelled
from tests.newsroom.samples import TIDAL, story_of


def figure_of(*entries):
    return key_figure(story_of(*entries).items)


@pytest.mark.parametrize(
    ("language", "title", "text"),
    [
        ("fr", "Un rendement de 33,9 % en 2026", "33,9 %"),
        ("fr", "Elle lève 1,5 milliard d'euros", "1,5 milliard d’euros"),
        ("fr", "Un contrat de 45 M€ le 3 mars", "45 millions d’euros"),
        ("fr", "En 2025, 40\u00a0000 foyers raccordés", "40 000 foyers"),
        ("fr", "Près de 2000 emplois créés", "2 000 emplois"),
        ("fr", "Ariane 6 emporte 32 satellites", "32 satellites"),
        ("fr", "Elle tient à -40 °C", "-40 °C"),
        ("fr", "Deux millions de tonnes de CO2 évitées", "2 millions de tonnes"),
        ("fr", "Une batterie de 300 mégawattheures", "300 MWh"),
        ("en", "A $3.5bn plant", "3,5 milliards de dollars"),
        ("en", "Start-up raises €20m", "20 millions d’euros"),
        ("en", "A 1,500-megawatt farm opens on 4 May", "1 500 MW"),
        ("en", "Cell reaches 1.125 GW", "1,125 GW"),
        ("en", "Covid-19 cases fall 12 per cent", "12 %"),
        ("en", "Farm Adds 300 Turbines", "300 turbines"),
        ("de", "Speicher mit 1.500 Megawatt", "1 500 MW"),
        ("de", "2,5 Mrd. Euro für Netze", "2,5 milliards d’euros"),
        ("es", "Invierte 3 mil millones de euros", "3 milliards d’euros"),
        ("es", "Invierte 1.200 millones de euros", "1,2 milliard d’euros"),
        ("pt", "Usina de R$ 2,4 bilhões", "2,4 milliards de R$"),
        ("en", "Motor spins at 30,000 rpm", "30 000 tr/min"),
        ("en", "Engine gives 980 kN of thrust", "980 kN"),
        ("cs", "Most za 120 mil. Kč", "120 millions de Kč"),
    ],
)
def test_a_figure_is_read_as_its_language_writes_it(language, title, text):
    assert figure_of({"title": title, "language": language}).text == text


@pytest.mark.parametrize(
    "title",
    [
        "Rendez-vous le 12 mars 2026 à 14h30",
        "La 5G arrive avec la version 2.4.1",
        "Le 3e réacteur démarre le 04/03/2026",
        "Pourquoi Windows 11 ralentit",
        "Un vol de 12 h 30",
        "Paris-Berlin en 7 heures et 15 minutes",
    ],
)
def test_dates_ranks_and_names_are_no_figures(title):
    assert figure_of({"title": title}) is None


def test_sources_agree_across_units_and_disagree_in_the_open():
    figure = figure_of(*TIDAL)
    assert (figure.text, [item.id for item in figure.items]) == ("1,2 MW", [1, 2])
    assert [(other.text, other.items[0].id) for other in figure.disagreements] == [("1,5 MW", 3)]


def test_a_wire_text_is_one_voice_however_often_it_is_printed():
    wire = {"title": "Le parc produira 480 MW dès cet hiver"}
    own = [{"title": "Un parc de 500 MW"}, {"title": "500 MW de plus en mer"}]
    assert figure_of(wire, wire, wire, wire, *own).text == "500 MW"


def test_another_fact_is_no_disagreement():
    figure = figure_of(
        {"title": "Un parc de 500 MW", "summary": "Chaque éolienne fournit 8 MW."},
        {"title": "500 MW de plus en mer"},
        {"title": "Le parc est ouvert", "summary": "Ses machines de 8 MW tournent."},
        {"title": "Le vent se lève", "summary": "Le pays vise 40 GW."},
    )
    assert (figure.text, figure.disagreements) == ("500 MW", [])


@given(st.text("0123456789 ,.%€$-MWkmil\u202f", max_size=30), st.sampled_from(["fr", "en", None]))
def test_any_figure_makes_a_well_formed_picture_that_shows_it(text, language):
    for number in numbers_in(text, language):
        figure = Figure(number.value, number.unit.name if number.unit else "", [])
        svg = ElementTree.fromstring(illustrate(figure))
        assert svg[0].text == figure.text and len(svg) < 110


def test_the_picture_follows_the_value():
    assert illustrate(Figure(Decimal(32), "<b>", [])).count("<circle") == 32
    assert 'dasharray="267.0 1068.1"' in illustrate(Figure(Decimal(25), "%", []))


@pytest.mark.parametrize(("language", "title", "right"), labelled("tuning"))
def test_a_headline_gives_its_whole_figure_or_none(language, title, right):
    figure = figure_of({"title": title, "language": language})
    assert ([figure.text] if figure else []) == right


def test_a_headline_figure_beats_the_details_under_it():
    details = "Le service compte 3 clients, après 6 mois d'essais."
    titles = ("La fibre atteint 50 Gbit/s", "Un record à 50 Gbit/s")
    assert figure_of(*({"title": t, "summary": details} for t in titles)).text == "50 Gbit/s"
    vague = story_of({"title": "Un record pour la fibre", "summary": details}).items
    assert key_figure(vague) is None
    assert {figure.text for figure in candidates(vague)} == {"3 clients", "6 mois"}


def test_a_corrected_headline_wins_over_the_stored_page():
    corrected = {"title": "Une batterie de 12 MWh", "body": "Elle stocke 120 MWh. " * 3}
    figure = figure_of(corrected, *[{"title": f"{n} : 120 MWh stockés"} for n in ("Port", "Quai")])
    assert (figure.text, [item.id for item in figure.items]) == ("120 MWh", [2, 3])
    assert [other.text for other in figure.disagreements] == ["12 MWh"]
    assert [one.text for one in candidates(story_of(corrected).items)] == ["12 MWh"]


@pytest.mark.parametrize(
    "text",
    ["12 MWh", "3,5 milliards d’euros", "de 10 à 15 %", "7 bidules par quai", "42", "-3 points"],
)
def test_a_typed_figure_keeps_every_word(text):
    assert typed(text).text == text


@pytest.mark.parametrize("text", ["×3", "+12 %", "< 5 ms", "1/3 des foyers", "1er", "1,20 €"])
def test_a_typed_figure_is_shown_as_it_was_typed(text):
    svg = ElementTree.fromstring(illustrate(typed(text)))
    assert " ".join(line.text for line in svg if line.tag.endswith("text")) == text


def test_a_typed_figure_begins_with_its_number():
    assert typed("beaucoup") is typed("moins de 3 %") is None
