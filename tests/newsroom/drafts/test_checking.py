import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.common.errors import AubeBotError
from aubebot.newsroom.drafts import outline
from aubebot.newsroom.drafts.checking import check, passes
from aubebot.newsroom.stories.grouping import group_new
from tests.newsroom.samples import TIDAL, add, story_of

STORY = story_of(*TIDAL)
SOURCES = outline.build(STORY).source_block
SENTENCE = "La turbine immergée au large de Paimpol a alimenté 900 foyers pendant tout l'hiver."
OWN = "En Bretagne, le courant marin fournit désormais 1,2 MW, assez pour 900 logements."


def kinds(text, sources=SOURCES):
    return [f.kind for f in check(f"{text}\n\n{sources}", STORY, "https://aube.news/robot")]


@pytest.mark.parametrize(
    "text",
    [
        OWN,
        "« Nous n'avons pas connu une seule panne depuis le mois de novembre », assure-t-on.",
        'On y affronte "des courants qui comptent parmi les plus violents d\'Europe".',
        "Il aura fallu 3 ans, jusqu'au 2 mars 2026, pour tirer 1 200 kW de la mer.",
        "![1,2 MW](story-1.svg) ![Nous](https://img.aube.news/equipe.png)",
        "1. Un point\n2. Un autre",
    ],
)
def test_an_honest_text_has_no_findings(text):
    assert kinds(text) == []


@pytest.mark.parametrize(
    "text",
    [
        SENTENCE,
        SENTENCE.upper(),
        unicodedata.normalize("NFD", SENTENCE),
        "la turbine, immergee au large de paimpol, a alimente 900 foyers - pendant tout l’hiver",
        SENTENCE.replace("turbine", "**tur\u00adbine**").replace(" a ", "\r\na&nbsp;"),
        SENTENCE.replace("Paimpol", '<a href="https://ville.test/">Paimpol</a>'),
        SENTENCE.replace("Paimpol", "[Paimpol](https://ville.test/)"),
        f"« {SENTENCE} »",
        "Rappelons-le. Le chantier a duré trois ans.",
        f"# {TIDAL[1]['title']}",
    ],
)
def test_a_reused_sentence_is_found_in_any_dress(text):
    assert kinds(text) == ["sentence"]


def test_a_long_run_is_shown_beside_its_source():
    text = f"{OWN}\nOn a POSE LE CABLE SOUS MARIN MALGRE DES COURANTS QUI COMPTENT.\n{SOURCES}"
    [finding] = check(text, STORY)
    assert (finding.kind, finding.line, finding.item.id) == ("run", 2, 1)
    assert finding.passage == "POSE LE CABLE SOUS MARIN MALGRE DES COURANTS QUI COMPTENT"
    assert finding.original == "posé le câble sous-marin malgré des courants qui comptent"


@pytest.mark.parametrize("form", ["« {} »", '"{}"', "“{}”", "„{}“", "> {}", "<q>{}</q>", "‘{}’"])
def test_a_quotation_has_a_limit(form):
    assert kinds(form.format("mot " * 24 + "fin")) == []
    assert kinds(form.format("mot " * 25 + "fin")) == ["quotation"]


def test_one_changed_word_does_not_hide_a_sentence():
    assert kinds(SENTENCE.replace("alimenté", "bien éclairé")) == ["run"]


def test_short_quotations_end_to_end_are_a_copy():
    words = TIDAL[0]["body"].split()[7:-1]
    assert kinds(" ".join(f"« {' '.join(words[n : n + 8])} »" for n in range(0, 40, 8))) == ["run"]


@pytest.mark.parametrize(
    "text",
    [
        "![](https://gazette.test/photo)",
        "![](https://gazette.test/articles/1)",
        '<img alt="x" src="//static.gazette.test/1?w=600">',
        "![photo][1]\n\n[1]: https://cdn.pictures.test/abc",
        "Photo : https://vigie.test/turbine.JPG",
    ],
)
def test_a_sources_image_is_refused(text):
    assert kinds(text) == ["image"]


def test_every_source_needs_its_own_link():
    assert kinds(OWN, SOURCES.replace("articles/2", "articles/22"))[-1:] == ["link"]
    assert kinds(OWN, "") == ["link"] * 3


@pytest.mark.parametrize(
    "form",
    [
        "{title}, 2 mars 2026 : {url}.",
        "{title}\n02/03/2026\n{url}?utm_source=aube\n",
        '<li><a href="{url}">{title}</a></li>',
        "{url} « {title} »",
        "- [{title}](<{url}>) (2026-03-02T12:00:00+00:00)",
    ],
)
def test_a_source_block_can_take_any_form(form):
    assert kinds(OWN, "\n".join(form.format(title=i.title, url=i.url) for i in STORY.items)) == []


def test_a_headline_in_the_prose_is_no_credit_even_just_above_the_links():
    links = "\n".join(item.url for item in STORY.items)
    assert kinds(f"{OWN} {TIDAL[0]['title']}.", links) == ["sentence"]


def test_a_number_that_no_source_gives_only_warns():
    findings = check(f"Elle donne 1,2 GW à 950 foyers, soit 900 % de plus.\n{SOURCES}", STORY)
    assert [finding.passage for finding in findings] == ["1,2 GW", "950 foyers", "900 %"]
    assert passes(findings)


@given(st.text(max_size=80), st.text("ab()[]&;%é'*_.", max_size=10))
def test_a_draft_passes_its_own_check_whatever_the_title_and_link(title, path):
    story = story_of({"title": f"Un titre assez long {title} ici", "url": f"https://a.test/{path}"})
    assert passes(check(outline.build(story).markdown(), story))


def test_quotation_marks_in_titles_open_no_quotation():
    titles = ["« Une première » au port", *(f"Titre {n}" for n in "abcdefghi"), "Il dit « oui »"]
    story = story_of(*({"title": title} for title in titles))
    assert check(outline.build(story).markdown(), story) == []


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(AubeBotError, match="200,000"):
        check("a " * 100_001, STORY)


def test_the_command_reads_files_as_they_are_saved(robot):
    for item in TIDAL:
        add(robot.db, **item)
    group_new(robot.db)
    file = robot.folder / "article.md"
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        file.write_text(f"{SENTENCE.upper()}\n{SOURCES}", encoding, newline="\r\n")
        shown = robot.cli("check", file, "--story", 1, code=1).stdout
        assert f"{SENTENCE[:-1].upper()} | {SENTENCE[:-1]}" in shown
    file.write_text(f"{OWN} Soit 7 %.\n{SOURCES.replace('2026-03-02', '')}")
    assert [finding["fails"] for finding in robot.json("check", file, "--story", 1)] == [False]
    file.write_bytes(b"PK\x03\x04\x14\x00\x06\x00")
    assert "not text" in robot.cli("check", file, "--story", 1, code=1).stderr
