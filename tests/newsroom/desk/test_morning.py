"""The desk in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import COPIED, browser_page, morning, running_desk, sign_in

expect.set_options(timeout=60_000)
OWN = "Posée au fond du passage, la turbine donne 2,4 MW aux insulaires."


@pytest.fixture
def page(robot):
    morning(robot.db)
    with browser_page() as page:
        yield page


def test_an_editors_morning(robot, page):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).first.click()

    with running_desk(robot) as desk:
        sign_in(page, desk)
        expect(page.locator(".stories h2").first).to_contain_text("hydrolienne")
        page.get_by_role("searchbox").fill("hydroliennes -promesses")
        page.keyboard.press("Enter")
        expect(page.locator("h3 mark")).to_have_text("hydrolienne")
        page.get_by_role("link", name="Story 1").click()
        expect(page.get_by_text("isAccessibleForFree is false")).to_be_visible()

        page.get_by_label("Select: Kervaro : le bac").check()
        press("Split off selected")
        page.get_by_label("Another story tells the same fact?").fill("2")
        press("Merge it in")
        assert robot.column("SELECT story_id FROM items ORDER BY id") == [1, 1, 1, 5, 1, 3, 3, 4]
        expect(page.locator(".kicker")).to_contain_text("4 independent publishers")
        press("Request the page")
        assert robot.column("SELECT id FROM items WHERE requested_at IS NOT NULL") == [3]

        box = page.get_by_label("Draft", exact=True)
        box.fill(box.input_value().replace("Texte à écrire.", COPIED))
        press("Save and check")
        expect(page.locator("#verdict")).to_contain_text("Refused")
        expect(page.locator(".finding blockquote")).to_contain_text([COPIED[:-1]] * 2)

        box.fill(box.input_value().replace(COPIED, OWN))
        expect(page.locator("#verdict")).to_have_text("Changed since the last check.")
        press("Save and check")
        expect(page.locator("#verdict")).to_have_text("The draft passes the check.")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        robot.cli("check", download.value.path(), "--story", 1)
        assert OWN in download.value.path().read_text()

        page.set_viewport_size({"width": 360, "height": 740})
        for path in ("/", "/stories/1?checked", "/search?q=kervaro", "/sources", "/audit"):
            page.goto(desk + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    assert all(url.startswith(desk) for url in asked)
    assert complaints == []


def test_a_draft_outlives_a_correction_and_a_stopped_desk(robot, page):
    page.on("dialog", lambda dialog: dialog.accept())
    box = page.get_by_label("Draft", exact=True)
    with running_desk(robot) as desk:
        sign_in(page, desk)
        page.goto(f"{desk}/stories/1")
        page.get_by_label("Another story tells the same fact?").fill("2")
        box.fill("Premier jet")
        page.get_by_role("button", name="Merge it in").click()
        expect(page.get_by_text("Merged.")).to_be_visible()
        expect(box).to_have_value("Premier jet")
    box.fill("Second jet")
    page.get_by_role("button", name="Save and check").click()
    expect(page.locator("#saved")).to_contain_text("Not saved")
    page.goto("about:blank")
    with running_desk(robot, "--port", desk.rpartition(":")[2]):
        page.goto(f"{desk}/stories/1")
        expect(box).to_have_value("Second jet")
        expect(page.locator("#saved")).to_have_text("Saved")
    assert robot.column("SELECT text FROM drafts ORDER BY id") == ["Premier jet", "Second jet"]
