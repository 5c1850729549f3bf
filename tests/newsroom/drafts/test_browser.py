"""From the morning list to a built page, and back as a correction, in a real browser."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.newsroom.drafts.support import HANG, built_by_hugo
from tests.support.content import entry, feed
from tests.support.desk import browser_page, morning, press, running_desk, sign_in
from tests.support.receivers import webhook

expect.set_options(timeout=60_000)
URL = "https://aube.test/batterie"
PHONE = {"width": 360, "height": 740}


def report(site, title, text):
    site["/feed.xml"] = feed([entry(1, title=title, text=text, dated=False)])


def test_a_story_is_written_built_published_and_corrected(robot, web, tmp_path):
    first, second = web.site(), web.site()
    lead = "Le port de Valbrume a raccordé mardi sa batterie géante, qui alimentera les grues."
    report(first, "Valbrume branche une batterie de 120 MWh sur son port", lead)
    report(
        second,
        "Le port de Valbrume branche sa batterie de 120 MWh",
        "À Valbrume, les grues du port tourneront la nuit grâce à une batterie géante.",
    )
    robot.add(first.url("/feed.xml"), second.url("/feed.xml"))
    del robot.env["AUBEBOT_STORIES"]
    robot.crawl()

    with running_desk(robot) as desk, browser_page() as page, webhook() as hook:
        robot.cli("notify", "set", hook.url())
        sign_in(page, desk)
        page.locator(".stories h2 a").click()
        expect(page.locator("#draft-picture img")).to_have_attribute("alt", "120 MWh")
        press(page, "Save and check")
        expect(page.locator("#findings")).to_contain_text("The headline is still to be written")
        page.get_by_label("Headline").fill("Des quais qui gardent le courant")
        page.locator("#text").fill("« Nous avons battu tous les records », dit le maire.")
        press(page, "Save and check")
        expect(page.locator("#findings")).to_contain_text("No source holds this quotation")
        page.locator("#text").fill("Avec 120 MWh en réserve, les quais se passent du réseau.")
        press(page, "Save and check")
        expect(page.locator("#verdict")).to_have_text("The draft passes the check.")

        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "bundle")
        [bundle] = (tmp_path / "bundle").iterdir()
        built = page.context.browser.new_page()
        built.goto((built_by_hugo(bundle, tmp_path / "site") / "index.html").as_uri())
        expect(built.locator("h1")).to_have_text("Des quais qui gardent le courant")
        expect(built.get_by_alt_text("120 MWh")).to_have_js_property("naturalWidth", 1200)
        links = [link.get_attribute("href") for link in built.locator("li a").all()]
        assert sorted(links) == [first.url("/articles/1"), second.url("/articles/1")]

        page.get_by_label("Address of the published article").fill(URL)
        press(page, "Record as published")
        expect(page.locator("#draft")).to_contain_text(f"Published at {URL}")

        report(first, "Valbrume branche une batterie de 12 MWh sur son port", lead)
        robot.crawl()
        [told] = [body for body in hook.bodies if URL in body]
        assert "before: 120 MWh\n  after: 12 MWh" in told
        page.reload()
        page.get_by_role("link", name="A source has changed since").click()
        figure = page.locator(".finding", has_text="changed its figure")
        expect(figure.locator("blockquote")).to_have_text(["Before120 MWh", "After12 MWh"])
        for _ in ("headline", "figure"):
            press(page, "Mark as handled")
        expect(page.get_by_text("Nothing to correct")).to_be_visible()
    assert robot.json("corrections") == []


def test_what_is_typed_after_a_check_survives_a_reload_and_back(robot):
    morning(robot.db)
    with running_desk(robot) as desk, browser_page() as page:
        sign_in(page, desk)
        page.goto(f"{desk}/stories/1")
        page.locator("#text").fill("Un.")
        press(page, "Save and check")
        page.locator("#text").fill("Un. Deux.")
        expect(page.locator("#saved")).to_have_text("Saved")
        page.reload()
        expect(page.locator("#text")).to_have_value("Un. Deux.")
        page.go_back()
        page.get_by_role("link", name="Drafts").click()
        page.wait_for_url("**/drafts")
    assert robot.column("SELECT text FROM drafts WHERE NOT replaced") == ["Un. Deux."]


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE], ids=["desktop", "phone"])
def test_the_models_progress_and_result_are_in_view(robot, model, size):
    morning(robot.db)
    robot.env |= model.env
    text = "Une turbine immergée éclaire désormais les habitants de cette petite île."
    model.answers = [HANG, (500, ""), f"# Le courant passe\n\n{text}"]
    with running_desk(robot) as desk, browser_page(viewport=size) as page:
        sign_in(page, desk)
        page.goto(f"{desk}/stories/1")
        beside = page.locator("#draft-model")
        press(page, "Request the missing page first")
        expect(page.get_by_text("1 page is first in line")).to_be_in_viewport()
        page.get_by_role("button", name="Ask the model").click()
        expect(beside.get_by_text("try 1 of 3")).to_be_in_viewport()
        expect(page.locator("#model-seconds")).to_contain_text(" s")
        page.get_by_role("button", name="Cancel").click()
        expect(beside.get_by_text("Cancelled")).to_be_in_viewport()
        page.get_by_role("button", name="Ask the model").click()
        expect(beside.get_by_text("refused the request")).to_be_in_viewport()
        page.get_by_role("button", name="Ask the model").click()
        expect(page.locator("#text")).to_have_value(text)
        expect(beside.get_by_text("It worked from")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
