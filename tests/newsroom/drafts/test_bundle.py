import json
from dataclasses import replace
from datetime import date

import pytest
from lxml import html

from aubebot.newsroom.drafts import bundle, documents
from aubebot.newsroom.drafts.checking import check
from aubebot.newsroom.drafts.content import Citation
from aubebot.newsroom.drafts.illustration import as_png
from aubebot.newsroom.drafts.outline import Draft
from aubebot.newsroom.drafts.style import Style
from tests.newsroom.drafts.support import HEADLINE, TEXT, built_by_hugo, draft_of, material_of
from tests.newsroom.samples import TIDAL

HOSTILE = '<img src=x> ![a](b) {{% x %}} {{< y >}} "fin"\x1b'


def test_a_draft_has_its_sources_figure_and_picture_and_none_of_their_text(robot, db):
    db.execute("UPDATE items SET published_at = '2026-08-01T12:00Z'")
    printed = robot.cli("draft", 1).stdout
    for item in robot.items():
        assert f"[{item.title}]({item.url})" in printed
    assert printed.count(", 1er août 2026\n") == 3
    assert "**1,2 MW** selon gazette.test, courrier.test" in printed
    assert "- **1,5 MW** selon vigie.test" in printed
    assert "data:image/svg+xml" in printed
    assert "plongeurs" not in printed and "turbine" not in printed


def test_a_saved_draft_is_written_checked_and_bundled_and_never_overwritten(robot, db):
    robot.cli("draft", 1, "--out", "drafts")
    saved = robot.folder / "drafts" / "story-1.md"
    assert "1,2 MW" in saved.with_suffix(".svg").read_text()
    assert "fails the check" in robot.cli("bundle", saved, "--story", 1, code=1).stderr
    text = saved.read_text().replace("Titre à écrire", HEADLINE).replace("Texte à écrire.", TEXT)
    saved.write_text(f"{text}\nUne note en bas.\n", "utf-8-sig", newline="\r\n")
    assert "--force" in robot.cli("draft", 1, "--out", "drafts", code=1).stderr
    robot.cli("bundle", saved, "--story", 1, "--out", "drafts")
    data = json.loads((robot.folder / "drafts/story-1/story-1.json").read_text())
    assert (data["title"], data["text"]) == (HEADLINE, f"{TEXT}\n\nUne note en bas.")
    assert (data["figure"]["text"], len(data["sources"])) == ("1,2 MW", 3)


def test_hugo_builds_the_bundle_with_its_picture_and_others_text_as_text(tmp_path):
    material = material_of(TIDAL[0], {"title": HOSTILE, "url": "https://a.test/(1){{<z>}}"})
    material.items[0].published_on = date(2026, 3, 1)
    release = Citation("Le communiqué", "https://mer.test/cp", "Mer & Cie", "2026-02-27")
    words = {"headline": 'La mer : "enfin" #1', "standfirst": "Un <b>hiver</b>", "tags": ("mer",)}
    draft = draft_of(material, citations=(release,), **words)
    files = bundle.files(draft, "Editor A")
    (folder := tmp_path / "story-1").mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    built = built_by_hugo(folder, tmp_path / "site")
    page = html.fromstring((built / "index.html").read_text())
    for shown in (page, html.fromstring(files["story-1.html"].decode())):
        text = shown.text_content()
        assert all(part in text for part in (words["headline"], words["standfirst"], TEXT))
        assert "gazette.test, 1er mars 2026" in text and "Mer & Cie, 27 février 2026" in text
        assert "<img src=x> ![a](b) {{% x %}} {{< y >}}" in text
        assert shown.xpath("//img/@src") == ["story-1.svg"]
    assert "1,2 MW" in (built / "story-1.svg").read_text()
    [card] = page.xpath("//meta[@property='og:image']/@content")
    png = (built / card.removeprefix("https://aube.test/story-1/")).read_bytes()
    assert (png[1:4], int.from_bytes(png[16:20]), int.from_bytes(png[20:24])) == (b"PNG", 1200, 630)
    assert (built.parent / "tags" / "mer").is_dir()
    assert b"plongeurs" not in b"".join(files.values())
    for name in ("index.md", "story-1.html"):
        assert [f.message for f in check(files[name].decode(), material) if f.fails] == []
    again = documents.content_of(files["index.md"].decode(), material)
    assert {name: getattr(again, name) for name in words} == words


def test_the_png_shows_the_figure_in_the_house_colours():
    draft = replace(draft_of(material_of(*TIDAL)), style=Style(accent="#e00"))
    assert "#e00" in draft.svg and Style().accent not in draft.svg
    assert as_png(draft.svg) != as_png(draft.svg.replace(">1,2<", ">1,3<"))


@pytest.mark.parametrize(
    ("choice", "line"),
    [
        ({"figure": "1,5 MW"}, "**1,5 MW** selon vigie.test"),
        ({"figure": "typed", "typed_figure": "de 10 à 15 %"}, "**de 10 à 15 %**\n"),
        ({"figure": "typed", "typed_figure": "900 foyers"}, "**900 foyers** selon gazette.test"),
    ],
)
def test_the_editor_picks_or_types_the_figure(choice, line):
    draft = draft_of(material_of(*TIDAL), **choice)
    assert line in draft.markdown()
    assert line.split("**")[1] in " ".join(html.fromstring(draft.svg).itertext())


def test_without_a_figure_the_bundle_points_to_no_picture():
    files = bundle.files(draft_of(material_of(*TIDAL), figure="none"), "")
    assert sorted(files) == ["index.md", "story-1.html", "story-1.json"]
    assert not any(word in b"".join(files.values()) for word in (b".svg", b".png", b"Chiffre"))


def test_an_article_in_two_feeds_is_credited_once():
    twice = {"title": "Un titre", "url": "https://a.test/1", "published_at": None}
    [line] = draft_of(material_of(twice, twice), added=(2,)).source_block.splitlines()[2:]
    assert line == "- [Un titre](https://a.test/1), a.test, consulté le 2 mars 2026"


def test_a_printed_draft_is_read_back_with_its_citations_and_its_figure():
    whole = material_of(*TIDAL)
    release = Citation("Le *vrai* bilan", "https://mer.test/cp", "La Mer & Cie", "2026-03-01")
    choices = {"citations": (release,), "figure": "typed", "typed_figure": "< 5 ms"}
    printed = draft_of(whole, dropped=(2,), **choices).markdown()
    assert "La Mer & Cie, 1er mars 2026" in printed
    assert Draft(whole, documents.content_of(printed, whole)).markdown() == printed
