"""The desk in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import browser_page, morning, running_desk, sign_in

expect.set_options(timeout=60_000)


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

        page.set_viewport_size({"width": 360, "height": 740})
        for path in ("/", "/stories/1?checked", "/search?q=kervaro", "/sources", "/audit"):
            page.goto(desk + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    assert all(url.startswith(desk) for url in asked)
    assert complaints == []
