"""Editors do anything in any order, in a real browser. The draft ends with every word typed."""

import random
from contextlib import suppress

import pytest
from playwright.sync_api import Error

from aubebot.newsroom.stories import listing
from aubebot.store import stories
from tests.support.desk import browser_page, morning, running_desk, sign_in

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


class Editor:
    """A browser with two tabs, and a network of its own."""

    def __init__(self, browser, desk, name):
        self.desk, self.context = desk, browser.new_context()
        self.context.set_default_timeout(60_000)
        self.context.on("dialog", lambda dialog: dialog.accept())
        self.context.route("**/draft", self._carry)
        self.network = "up"
        self.tabs = [self.context.new_page() for _ in range(2)]
        sign_in(self.tabs[0], desk, name)

    def set_network(self, state):
        self.network = state
        self.context.set_offline(state == "down")

    def _carry(self, route):
        with suppress(Error):  # the tab has gone meanwhile
            if self.network == "loses answers":
                route.fetch()
                route.abort()
            else:
                route.continue_()

    def open(self, tab, story):
        tab.goto(f"{self.desk}/stories/{story}")

    def close(self, tab):
        self.tabs[self.tabs.index(tab)] = self.context.new_page()
        tab.close()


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
        lambda: editor.set_network(chance.choice(["up", "up", "down", "loses answers"])): 4,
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
    with running_desk(robot) as desk, browser_page() as page:
        editors = [Editor(page.context.browser, desk, name) for name in ("Editor A", "Editor B")]
        words = [f"mot{number:03}" for number in range(STEPS)]
        typed = [w for w in words if take_a_step(chance, chance.choice(editors), robot.db, w)]

        for editor in editors:
            for tab in list(editor.tabs):
                editor.close(tab)
            editor.set_network("up")
            editor.tabs[0].goto(f"{desk}/drafts")
            editor.tabs[0].wait_for_function(NOTHING_WAITS)
        # Not merely among the revisions: in the box, or beside it.
        shown = ""
        for story in STORIES:
            editors[0].open(editors[0].tabs[0], story)
            shown += editors[0].tabs[0].inner_html("#draft-form")
    assert len(typed) > STEPS / 5
    assert robot.column("SELECT id FROM stories WHERE merged_into IS NOT NULL")
    assert [word for word in typed if word not in shown] == []
