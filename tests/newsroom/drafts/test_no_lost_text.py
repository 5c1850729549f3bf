"""Editors do anything in any order, in a real browser. The draft ends with every word typed."""

import random
import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error

from aubebot.newsroom.stories import listing
from aubebot.store import stories
from tests.support.desk import Address, browser_page, morning, running_desk, sign_in

STORIES = (1, 2, 3, 4)
STEPS = 70
# In one call, so that it is known whether the word went in even if the page is about to go.
TYPE = """([name, word]) => {
  const field = document.querySelector(`#draft [name=${name}]`);
  if (!field || document.readyState !== "complete") return false;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
  return document.execCommand("insertText", false, ` ${word}`);
}"""
CLICK = "(selector) => document.querySelector(selector)?.click()"
IS_SAVED = "() => !document.querySelector('#saved')?.textContent.startsWith('Saving')"
NOTHING_WAITS = "() => !Object.keys(localStorage).some((key) => key.startsWith('unsaved'))"


class Carrier(BaseRequestHandler):
    def handle(self):
        browser, is_save = self.request, False
        with suppress(OSError), socket.create_connection(self.server.desk) as desk:
            while True:
                [source, *_] = select.select([browser, desk], [], [])[0]
                data = source.recv(65536)
                if source is browser and data.startswith((b"GET ", b"POST ")):
                    is_save = data.startswith(b"POST /stories/")
                is_lost = self.server.state == "loses answers" and is_save and source is desk
                if not data or is_lost or self.server.state == "down":
                    return
                (desk if source is browser else browser).sendall(data)


@contextmanager
def network_to(desk):
    """A relay that can be cut, for every request of a browser, even a closing tab's."""
    with ThreadingTCPServer(("127.0.0.1", 0), Carrier) as network:
        network.daemon_threads, network.state = True, "up"
        network.desk = ("127.0.0.1", urlsplit(desk).port)
        relayed = f"http://127.0.0.1:{network.server_address[1]}"
        network.address = Address(desk.link.replace(desk, relayed))
        threading.Thread(target=network.serve_forever, args=[0.01]).start()
        try:
            yield network
        finally:
            network.shutdown()


class Editor:
    """A browser with two tabs, and a network of its own."""

    def __init__(self, browser, network, name):
        self.network, self.desk = network, network.address
        self.context = browser.new_context()
        self.context.set_default_timeout(60_000)
        self.context.on("dialog", lambda dialog: dialog.accept())
        self.tabs = [self.context.new_page() for _ in range(2)]
        sign_in(self.tabs[0], self.desk, name)

    def set_network(self, state):
        self.network.state = state

    def open(self, tab, story):
        tab.goto(f"{self.desk}/stories/{story}")

    def close(self, tab):
        self.tabs[self.tabs.index(tab)] = self.context.new_page()
        # Chromium drops a close that meets a navigation, and a plain close() then waits for ever.
        for _ in range(60):
            with suppress(Error), tab.expect_event("close", timeout=1000):
                tab.close(run_before_unload=True)
            if tab.is_closed():
                return
        pytest.fail("the tab did not close")


def take_a_step(chance, editor, db, word):
    """Returns whether the word was typed."""
    tab = chance.choice(editor.tabs)
    story = chance.choice(STORIES)
    field = chance.choice(["text", "text", "headline", "standfirst"])

    def merge():
        first, second = (stories.current_id(db, one) for one in chance.sample(STORIES, 2))
        if first != second:
            listing.merge(db, first, [second])

    def type_word():
        if not tab.locator("#draft").count():
            editor.open(tab, story)
        return tab.evaluate(TYPE, [field, word])

    weights = {
        type_word: 14,
        lambda: tab.wait_for_function(IS_SAVED): 3,
        lambda: tab.reload(): 2,
        lambda: tab.go_back(): 2,
        lambda: editor.open(tab, story): 1,
        lambda: editor.close(tab): 1,
        lambda: tab.evaluate(CLICK, "nav a[href='/drafts']"): 1,
        lambda: tab.evaluate(CLICK, "#draft .primary"): 2,
        lambda: tab.evaluate(CLICK, "#draft [value^=join]"): 2,
        lambda: editor.set_network(chance.choice(["up", "down", "loses answers"])): 4,
        merge: 2,
    }
    [step] = chance.choices(list(weights), list(weights.values()))
    with suppress(Error):  # there is no network, or the page is on its way to another
        return step() and step is type_word
    return False


@pytest.mark.parametrize("seed", [1, 2])
def test_random_typing_reloads_merges_and_network_cuts_lose_no_text(robot, seed):
    morning(robot.db)
    chance = random.Random(seed)
    with (
        running_desk(robot) as desk,
        network_to(desk) as first,
        network_to(desk) as second,
        browser_page() as page,
    ):
        browser = page.context.browser
        editors = [Editor(browser, first, "Editor A"), Editor(browser, second, "Editor B")]
        words = [f"mot{number:03}" for number in range(STEPS)]
        typed = [w for w in words if take_a_step(chance, chance.choice(editors), robot.db, w)]

        for editor in editors:
            for tab in list(editor.tabs):
                editor.close(tab)
            editor.set_network("up")
            editor.tabs[0].goto(f"{editor.desk}/drafts")
            editor.tabs[0].wait_for_function(NOTHING_WAITS)
        # Not merely among the revisions: in the box, or beside it.
        shown = ""
        for story in STORIES:
            editors[0].open(editors[0].tabs[0], story)
            shown += editors[0].tabs[0].inner_html("#draft-form")
    assert len(typed) > STEPS / 5
    assert robot.column("SELECT id FROM stories WHERE merged_into IS NOT NULL")
    assert [word for word in typed if word not in shown] == []
