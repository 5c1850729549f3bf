"""The draft box, through its forms."""

import io
import json
import threading
import zipfile
from uuid import uuid4

import pytest

from aubebot.newsroom.drafts import documents, material, revisions
from aubebot.newsroom.drafts.content import Content
from aubebot.newsroom.stories import listing
from aubebot.store import drafts
from tests.newsroom.drafts.support import HANG, Tab, material_of, until
from tests.newsroom.samples import TIDAL
from tests.released.test_released import ROWS, restored  # noqa: F401

OWN = {"headline": "Du courant sous la mer", "text": "La turbine donne 2,4 MW aux insulaires."}
MODELS = "Une turbine immergée éclaire désormais les habitants de cette petite île."


@pytest.fixture
def a(client_of):
    return client_of(editor="Editor A")


@pytest.fixture
def b(client_of):
    return client_of(editor="Editor B")


@pytest.fixture
def model(model, monkeypatch):
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    model.answers = [f"# Le courant passe\n\n{MODELS}"]
    return model


def finished(client):
    until(lambda: not client.get("/stories/1/draft/state").json["running"])
    return Tab(client)


def texts(robot):
    return robot.column("SELECT text FROM drafts ORDER BY id")


def test_typing_on_makes_one_revision_and_deleting_makes_another(robot, a):
    tab = Tab(a)
    for text in ("\nUn", "\nUn trois", "\nUn deux trois", "Tout autre"):
        tab.type(text=text)
    assert texts(robot) == ["\nUn deux trois", "Tout autre"]
    [first] = robot.column("SELECT min(id) FROM drafts")
    head = {"csrf_token": tab.values["csrf_token"], "based_on": Tab(a).values["based_on"]}
    a.post(f"/drafts/{first}/restore", data=head)
    assert Tab(a).values["text"] == "\nUn deux trois" and "Keep mine" not in Tab(a).shown


def test_a_save_that_comes_late_or_twice_changes_nothing(robot, a):
    whole, sitting = material.load(robot.db, 1), uuid4()
    for serial, text in ((1, "Un"), (3, "Trois"), (2, "Deux"), (3, "Trois")):
        revisions.save(
            robot.db, whole, revisions.Save(Content(text=text), "", None, sitting, serial)
        )
    assert texts(robot) == ["Un", "Trois"] and len(drafts.current(robot.db, 1)) == 1


def test_an_old_page_does_not_make_its_text_the_newest(robot, a):
    writing = Tab(a)
    writing.type(text="Ancien")
    old = Tab(a)
    writing.type(text="Ancien, et nouveau")
    assert old.press("Save and check").values["text"] == "Ancien, et nouveau"
    assert texts(robot) == ["Ancien", "Ancien, et nouveau"]


@pytest.mark.parametrize(
    ("button", "text"),
    [("Keep mine", "De A"), ("Take this one", "De B"), ("Add it below", "De A\n\nDe B")],
)
def test_two_editors_each_keep_their_text_and_see_the_others(robot, a, b, button, text):
    first, second = Tab(a), Tab(b)
    first.type(text="De A")
    assert "De A" in second.type(text="De B")["parts"]["conflict"]
    again = Tab(a)
    assert again.values["text"] == "De A" and "by Editor B" in again.shown and "De B" in again.shown
    assert "choose first" in again.press("Save and check").shown
    assert again.press(button).values["text"] == text and "Keep mine" not in again.shown
    assert "Editor A has changed this draft since you did" in Tab(b).shown
    assert texts(robot)[:2] == ["De A", "De B"]


def test_a_merge_leaves_one_draft_with_both_texts_and_the_figure_of_the_whole(robot, a):
    Tab(a, 4).type(headline="À la voile", text="Premier")
    Tab(a, 3).type(text="Second")
    late = Tab(a, 3)
    listing.merge(robot.db, 4, [3])
    late.type(text="Second, suite")
    tab = Tab(a, 3)
    assert tab.values["text"] == "Second, suite" and "Premier" in tab.shown
    assert a.get("/drafts").text.count("#draft") == 1
    packed = zipfile.ZipFile(io.BytesIO(tab.press("Add it below").press("Download").data))
    data = json.loads(packed.read("story-4/story-4.json"))
    assert (data["text"], data["author"]) == ("Second, suite\n\nPremier", "Editor A")
    assert (data["figure"]["text"], len(data["sources"])) == ("900 logements", 3)
    assert "900 logements" in packed.read("story-4/story-4.svg").decode()


def test_a_draft_outlives_its_story_even_before_its_first_save(robot, a):
    tab = Tab(a, 4)
    robot.sql("DELETE FROM items WHERE story_id = 4")
    tab.type(headline="À la voile", text="Il reste ceci.")
    tab = Tab(a, 4).press("Save and check")
    assert tab.values["text"] == "Il reste ceci." and "add a citation by hand" in tab.shown
    tab.press("Save and check", citation_title="Communiqué", citation_url="https://mer.test/cp")
    assert "passes the check" in tab.shown
    assert a.get("/stories/99/draft").status_code == 404


def test_the_choice_of_sources_and_figure_is_kept_and_a_new_publisher_joins_it(robot, a):
    tab = Tab(a).press("Save and check", **OWN, source=["2", "4"], figure="2,2 MW")
    assert "gives the key figure: cite it" in tab.shown
    listing.merge(robot.db, 1, [2])
    tab = Tab(a)
    assert (tab.values.getlist("source"), tab.values["figure"]) == (["2", "4", "5"], "2,2 MW")
    robot.sql("UPDATE items SET title = 'Kervaro : 2,3 MW', summary = '' WHERE id = 3")
    assert "no longer give the key figure" in Tab(a).press("Save and check").shown


def test_only_a_checked_and_confirmed_text_is_recorded(robot, a, b):
    quotation, url = "« La centrale est restée muette »", "https://aube.test/mer"
    tab = Tab(a).press("Save and check", text="Sans titre.")
    assert "fails the check" in tab.publish(url).shown
    tab.press("Save and check", **OWN | {"text": f"{quotation}, lit-on."})
    assert "Confirm each quotation" in tab.publish(url).shown
    Tab(b).type(tags="mer")
    assert "changed meanwhile" in tab.publish(url, confirmed=quotation).shown
    assert robot.column("SELECT url FROM publications") == []
    assert f"Published at {url}" in Tab(a).publish(url, confirmed=quotation).shown
    assert robot.column("SELECT author FROM publications") == ["Editor A"]


def test_the_box_and_its_findings_are_in_french(a):
    a.environ_base["HTTP_ACCEPT_LANGUAGE"] = "fr"
    shown = Tab(a).press("Enregistrer et vérifier").shown
    assert "2 points à corriger" in shown and "Le titre reste à écrire" in shown


def test_the_model_fills_an_empty_draft_and_stands_beside_an_editors_text(robot, a, model):
    tab = Tab(a)
    assert "would work from: 1 full text, 1 summary." in tab.shown
    assert "not sent: Marine Power Weekly" in tab.shown
    tab.press("Request the missing page first")
    assert robot.column("SELECT id FROM items WHERE requested_at IS NOT NULL") == [3]
    tab.press("Ask the model")
    tab = finished(a)
    assert (tab.values["headline"], tab.values["text"]) == ("Le courant passe", MODELS)
    assert "The model wrote from this source" in tab.press("Save and check", source=["1"]).shown
    tab.press("Ask the model", text="Le mien")
    tab = finished(a)
    assert tab.values["text"] == "Le mien" and MODELS in tab.shown


def test_a_page_drawn_as_the_model_ends_still_waits_for_its_text(a, model, monkeypatch):
    may_answer, [answer], read = threading.Event(), model.answers, drafts.open_current
    model.answers = [lambda: may_answer.wait(60) and answer]
    Tab(a).press("Ask the model")

    def read_then_let_it_end(*arguments):
        rows = read(*arguments)
        monkeypatch.setattr(drafts, "open_current", read)
        may_answer.set()
        until(lambda: a.application.extensions["model_jobs"].of([1]).state == "written")
        return rows

    monkeypatch.setattr(drafts, "open_current", read_then_let_it_end)
    tab = Tab(a)
    assert tab.values["text"] == "" and tab.form.get("data-running")
    assert Tab(a).values["text"] == MODELS
    Tab(a).press("Hide")
    assert "The model wrote a text" not in Tab(a).shown


def test_a_slow_model_has_one_job_a_story_which_can_be_cancelled(robot, a, model):
    model.answers = [HANG]
    tab = Tab(a)
    for _ in range(9):
        tab.press("Ask the model", text="Le mien")
    until(lambda: model.asked)
    assert "try 1 of 3" in Tab(a).shown
    tab.press("Cancel")
    assert model.hung_up.wait(60)
    assert "Cancelled" in finished(a).shown
    assert len(model.asked) == 1 and texts(robot) == ["Le mien"]


def test_a_models_failure_is_told_in_an_editors_words(a, model):
    model.answers = [(500, '{"error": "Errno 12"}')]
    Tab(a).press("Ask the model")
    [beside] = finished(a).page.xpath("//button[@value='write']/../following-sibling::*")
    assert "refused the request" in beside.text_content() and "Errno" not in beside.text_content()


def test_every_draft_of_the_first_release_opens_whole(restored):  # noqa: F811
    db = restored.db
    history = {story: [row.id for row in drafts.history(db, story)] for story in (1, 3)}
    assert history == {1: [2, 1], 3: [3]}
    assert [drafts.get(db, old["id"]).text for old in ROWS["drafts"]] == [
        old["text"] for old in ROWS["drafts"]
    ]
    [first], [third] = drafts.current(db, 1), drafts.current(db, 3)
    assert revisions.content_of(first, material.load(db, 1)) == Content(
        "Une grue qui garde son énergie", text="À vérifier avec le port avant midi."
    )
    assert revisions.content_of(third, material.load(db, 3)) == Content(
        "Le bac", text="Deux lignes de notes, sans source."
    )
    printed = restored.cli("draft", 1).stdout
    assert "avant midi" in printed and printed.count("## Sources") == printed.count("![120") == 1


def test_a_generated_line_that_an_editor_changed_is_the_editors():
    own = [
        "**12 MW** selon gazette.test",
        "**1,2 MW** selon gazette.test, à vérifier",
        "- [Le communiqué](https://mer.test/cp), gazette.test, 2026-03-02",
        "- [Un titre](https://gazette.test/articles/1), gazette.test, 2026-03-02 (payant)",
        "- [Un titre que j’ai traduit](https://gazette.test/articles/1), gazette.test, 2026-03-02",
    ]
    generated = [
        "![1,2 MW](story-9.svg)",
        "**1,2 MW** selon gazette.test, vigie.test via courrier.test",
        f"- [{TIDAL[0]['title']}](https://gazette.test/articles/1), gazette.test, 2026-03-02",
    ]
    document = "\n".join(["## Chiffre clé", *generated, *own])
    assert documents.words_of(document, material_of(*TIDAL).items).text == "\n".join(own)
