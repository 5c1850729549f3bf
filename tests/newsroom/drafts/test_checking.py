import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aubebot.common.errors import AubeBotError
from aubebot.newsroom.drafts.checking import check, check_draft
from aubebot.newsroom.drafts.content import Citation
from aubebot.newsroom.drafts.findings import passes
from aubebot.newsroom.stories.grouping import group_new
from aubebot.store.exclusions import ERASED
from tests.newsroom.drafts.support import draft_of, material_of
from tests.newsroom.samples import TIDAL, add

STORY = material_of(*TIDAL)
SOURCES = draft_of(STORY).source_block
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
    story = material_of({"title": "Un long discours", "body": f"« {'mot ' * 40}»"})
    for words, expected in ((25, []), (26, ["quotation"])):
        text = f"{form.format(' '.join(['mot'] * words))}\n\n{story.items[0].url}"
        assert [f.kind for f in check(text, story) if f.kind != "run"] == expected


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


def missing(text, *numbers, story=STORY):
    """The items whose link is asked for, when the text links to these."""
    links = "\n".join(story.items[number - 1].address for number in numbers)
    return [f.item.id for f in check(f"{text}\n\n{links}", story) if f.kind == "link"]


def test_one_source_is_enough_but_one_there_must_be():
    assert missing("La mer travaille.", 3) == []
    assert missing("La mer travaille.") == [1]
    assert missing("La mer travaille. https://vigie.test/articles/33") == [1]


def test_the_source_of_a_figure_or_a_quotation_or_a_models_text_is_cited():
    assert missing("Elle donne 1,2 MW.", 2) == []
    assert missing("Elle donne 1,2 MW.", 3) == [1]
    assert missing("Elle « dépasse les attentes de ses concepteurs ».", 1) == [2]
    assert missing("La mer travaille.", 1, story=material_of(*TIDAL, sent_to_model={1, 3})) == [3]


def test_by_default_each_independent_publisher_is_cited_once_by_its_real_address():
    wire = [TIDAL[1] | {"site": f"copy{number}.test"} for number in range(9)]
    second = {"site": "gazette.test", "title": "Paimpol, le jour d'après"}
    relayed = TIDAL[2] | {"site": "relay.test", "final_url": "https://vigie.test/record"}
    draft = draft_of(material_of(*TIDAL[:2], *wire, second, relayed))
    assert [(credit.publisher, credit.url) for credit in draft.credits] == [
        ("gazette.test", "https://gazette.test/articles/1"),
        ("courrier.test", "https://courrier.test/articles/2"),
        ("vigie.test", "https://vigie.test/record"),
    ]
    assert check_draft(draft) == []
    copied = draft_of(draft.material, text=f"{TIDAL[1]['summary']}", dropped=(2,))
    assert "sentence" in [finding.kind for finding in check_draft(copied)]


def test_an_erased_item_is_in_no_draft_and_its_copy_stands_for_it():
    story = material_of(TIDAL[1], TIDAL[1] | {"site": "copy.test"})
    story.items[0].text_reason = ERASED
    draft = draft_of(story, added=(1,))
    assert "courrier.test" not in draft.markdown() and "copy.test" in draft.markdown()
    assert check_draft(draft) == []
    assert [f.kind for f in check(draft.markdown() + story.items[0].url, story)] == ["erased"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("« Nous allons doubler la production », promet la directrice.", ["invented"]),
        ("« Un triomphe », a déclaré la cheffe.", ["invented"]),
        ("Elle conclut : « Pari gagné ».", ["invented"]),
        ("> Nous allons doubler la production", ["invented"]),
        ("<blockquote>Nous allons doubler la production</blockquote>", ["invented"]),
        ("« Nous n'avons pas connu une seule avarie », dit-elle.", ["invented"]),
        ("« Nous n’avons pas connu […] panne depuis [l’automne] », dit-elle.", []),
        ("> « Nous n'avons pas connu une seule panne », rappelle sa patronne", []),
        ("Cette « ferme marine » reste modeste.", []),
    ],
)
def test_a_quotation_is_in_a_source(text, expected):
    assert kinds(text) == expected


def test_a_quotation_that_may_be_translated_or_from_a_citation_is_for_the_editor_to_confirm():
    quoting = "« Nous allons doubler la production », promet la directrice."
    english = material_of({"title": "Tidal power is here", "language": "en"})
    release = Citation("« Un hiver sans la moindre panne », 77 pages", "https://mer.test/cp", "Mer")
    for draft in (
        draft_of(english, text=quoting),
        draft_of(STORY, text=quoting, citations=(release,)),
    ):
        [finding] = check_draft(draft)
        assert (finding.kind, finding.fails) == ("confirm", False)
    assert kinds(f"{quoting} [Voir](https://mer.test/cp)") == ["invented"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"headline": ""}, ["placeholder"]),
        ({"text": " "}, ["placeholder"]),
        ({"headline": "", "text": "# La mer\n\nElle travaille."}, []),
        ({"figure": "120 MWh"}, ["figure"]),
        ({"figure": "typed", "typed_figure": "beaucoup"}, ["figure"]),
        ({"figure": "typed", "typed_figure": "7 GW"}, ["number"]),
        ({"figure": "1,5 MW", "dropped": (3,)}, ["link"]),
        ({"citations": (Citation("Communiqué", "javascript:x"),)}, ["citation"]),
    ],
)
def test_a_drafts_choices_are_checked(content, expected):
    assert [finding.kind for finding in check_draft(draft_of(STORY, **content))] == expected


def test_a_figure_that_only_a_corrected_sources_page_gives_is_doubted():
    corrected = {"title": "Une grue stocke 12 MWh", "body": "Sa réserve est de 120 MWh."}
    story = material_of(corrected)
    story.items[0].text_status, story.items[0].updated_at = "page", story.items[0].date
    [finding] = check_draft(draft_of(story, text="Le port garde 120 MWh."))
    assert finding.message == "No source gives 120 MWh"


def test_front_matter_is_no_quotation_but_its_title_is_checked():
    matter = '---\ntitle: "{}"\ndate: "2031-07-19T10:00:00"\ntags: ["un mot-clé assez long"]\n---\n'
    assert kinds(matter.format("La mer travaille pour la Bretagne")) == []
    assert kinds(matter.format(TIDAL[1]["title"])) == ["sentence"]


def test_a_source_without_an_address_is_cited_by_its_title():
    story = material_of({"title": "Le conseil vote le budget du port", "url": None})
    assert check_draft(draft_of(story, text="C'est adopté.")) == []
    assert [finding.kind for finding in check("C'est adopté.", story)] == ["link"]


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
    story = material_of(
        {"title": f"Un titre assez long {title} ici", "url": f"https://a.test/{path}"}
    )
    assert passes(check_draft(draft_of(story)))


def test_quotation_marks_in_titles_open_no_quotation():
    titles = ["« Une première » au port", *(f"Titre {n}" for n in "abcdefghi"), "Il dit « oui »"]
    story = material_of(*({"title": title} for title in titles))
    assert check_draft(draft_of(story, text="La mer travaille.")) == []


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(AubeBotError, match="200000"):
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
    file.write_text(f"{OWN} Soit 7 %.\n{SOURCES.replace('2 mars 2026', '')}")
    assert [finding["fails"] for finding in robot.json("check", file, "--story", 1)] == [False]
    file.write_bytes(b"PK\x03\x04\x14\x00\x06\x00")
    assert "not text" in robot.cli("check", file, "--story", 1, code=1).stderr
