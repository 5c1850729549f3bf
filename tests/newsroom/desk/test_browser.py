"""The desk in a real browser, at a desktop's size and a phone's."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import press, running_desk, sign_in

expect.set_options(timeout=60_000)
PAGES = (
    *("/", "/?query=kervaro", "/stories/1", "/items/1", "/search?q=kervaro", "/watches"),
    *("/watches/1", "/feeds", "/sources/add", "/sources/1", "/sources/troubles", "/audit"),
    *("/drafts", "/corrections", "/name", "/stories/99", "/audit?host=a+b", "/sources"),
)


@pytest.fixture
def desk(robot, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with running_desk(robot) as desk:
        sign_in(page, desk)
        assert "token" not in page.url
        yield desk
        page.goto("about:blank")  # or it would miss the desk, and complain
    assert all(url.startswith(desk) for url in asked)


def test_an_editors_morning(robot, page, desk):
    titles = page.locator(".stories h2")
    for key in "jjstjdd":
        page.keyboard.press(key)
    expect(titles).to_have_count(2)
    expect(page.locator("#story-3")).to_contain_text("Taken by Editor A")
    expect(page.locator("#story-3 h2 a")).to_be_focused()
    page.get_by_role("link", name="Dismissed", exact=True).click()
    page.locator("#dismissed-2").click()
    expect(titles).to_have_text(["Sail cargo ship completes its tenth crossing on schedule"])
    page.goto(desk)
    page.keyboard.type("/")
    page.keyboard.type("jusant OR hydroliennes")
    press(page, "Filter")
    page.keyboard.type("jo")
    expect(page.get_by_text("The page declares itself as paid.")).to_be_visible()
    page.go_back()
    expect(page.locator("#story-1 h2 a")).to_be_focused()
    with page.expect_navigation():
        page.keyboard.press("o")

    page.get_by_label("Select: Kervaro : le bac").check()
    press(page, "Split off selected")
    page.get_by_label("Another story tells the same fact?").fill("2")
    press(page, "Merge it in")
    assert robot.column("SELECT story_id FROM items ORDER BY id") == [1, 1, 1, 5, 1, 3, 3, 4]
    expect(page.locator(".kicker")).to_contain_text("4 independent publishers")
    press(page, "Request the page")
    assert robot.column("SELECT id FROM items WHERE requested_at IS NOT NULL") == [3]


def test_the_daily_jobs_then_every_page_in_both_languages(robot, page, desk):
    page.goto(f"{desk}/sources/add")
    page.get_by_label("Address of the feed").fill("vigie.example/rss")
    press(page, "Add the source")
    page.get_by_text("Edit its address").click()
    page.get_by_label("Tags").fill("mer, ports")
    press(page, "Save the source")
    press(page, "Pause")
    assert (robot.source(5).state, robot.source(5).tags) == ("paused", ["mer", "ports"])
    press(page, "Resume")
    page.goto(f"{desk}/sources/add")
    listed = {"name": "list.txt", "mimeType": "text/plain", "buffer": b"a.example/f\nb.example/f"}
    page.get_by_label("An OPML or CSV file").set_input_files(listed)
    press(page, "Import")
    assert robot.column("SELECT state FROM sources WHERE id > 5") == ["active"] * 3

    page.goto(f"{desk}/search?q=hydroliennes+-promesses")
    expect(page.locator("h3 mark")).to_have_text("hydrolienne")
    page.get_by_role("link", name="Watch this search").click()
    page.get_by_label("Name", exact=True).fill("Marées")
    press(page, "Create the watch")
    press(page, "Get as a feed")
    address = page.get_by_label("Copy this address").input_value()
    assert "Kervaro" in page.request.get(address).text()

    robot.sql("UPDATE sources SET outcome = 'failed', last_error = 'HTTP 500' WHERE id = 4")
    size = page.viewport_size
    for switch, failing in (("Français", "en échec"), ("English", "failing")):
        press(page, switch)
        for path in PAGES:
            page.goto(desk + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], path
        assert page.get_by_text(failing).first.bounding_box()["y"] < size["height"]


@pytest.mark.parametrize("page", [(1280, 800)], indirect=True)
def test_a_slow_audit_arrives_without_wiping_what_is_typed(robot, page, desk):
    with robot.db.transaction():
        robot.sql("LOCK TABLE ledger_start")
        page.goto(f"{desk}/audit")
        expect(page.get_by_text("Reading the ledger")).to_be_visible()
        page.get_by_label("One site").fill("journal.exa")
    expect(page.get_by_text("there is nothing to check")).to_be_visible()
    expect(page.get_by_label("One site")).to_have_value("journal.exa")
    expect(page.get_by_label("One site")).to_be_focused()
