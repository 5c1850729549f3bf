"""What 200 watches add to a run of 1,000 new items, beside an archive."""

import random
import time

from aubebot.common.config import Config
from aubebot.newsroom.watches.delivery import after_run
from aubebot.store import notifications, search, watches
from aubebot.store.search import Filters
from benchmarks._large import TAGS, vocabulary
from tests.support.receivers import webhook
from tests.support.robot import Robot

WATCHES, NEW_ITEMS, TARGET_SECONDS = 200, 1000, 2
COLLECT = """INSERT INTO items (source_id, url, title, summary, body, language, published_at,
                                collected_at, text_status)
             SELECT source_id, url || '/again', title, summary, body, language, now(), now(), 'feed'
             FROM items WHERE id <= %s"""


def subjects(chance: random.Random, titles: list[str]) -> list[Filters]:
    def word(first: int = 100, last: int = 3000) -> str:
        return chance.choice(vocabulary("fr")[first:last])

    kinds = (
        lambda: Filters(word()),
        lambda: Filters(f"{word()} OR {word()} OR {word()}", language="fr"),
        lambda: Filters(f"{word(20, 200)} -{word()}", tag=chance.choice(TAGS)),
        lambda: Filters('"{} {}"'.format(*chance.choice(titles).split()[2:4])),
        lambda: Filters(f"({word(20, 200)} {word(20, 200)}) OR {word()[:5]}*", source="paper1"),
    )
    return [kinds[number % len(kinds)]() for number in range(WATCHES)]


def collect(robot: Robot) -> float:
    robot.sql("SELECT gin_clean_pending_list('search_by_word')")  # or one try pays for another's
    began = time.monotonic()
    robot.sql(COLLECT, NEW_ITEMS)
    return time.monotonic() - began


def measure(robot: Robot) -> list[str]:
    """On a filled installation, which it leaves with no watch. Returns what misses its target."""
    db = robot.db
    without = collect(robot)
    archive = robot.column("SELECT max(id) FROM items")[0]
    titles = robot.column("SELECT title FROM items ORDER BY id LIMIT %s", NEW_ITEMS)
    with webhook() as hook:
        for number, filters in enumerate(subjects(random.Random(1), titles)):
            notifications.set_addresses(db, watches.add(db, f"w{number}", filters), [hook.url()])
        noting = max(0, collect(robot) - without)
        began = time.monotonic()
        found = watches.record_matches(db)
        matched = time.monotonic()
        after_run(Config.read(robot.env), robot.policy)
        matching, sending = matched - began, time.monotonic() - matched
    assert sum(body.count("https://") for body in hook.bodies) == found > 0
    for watch in watches.listing(db):
        searched = search.ids(db, watch.filters, NEW_ITEMS)
        assert watch.matches == sum(item_id > archive for item_id in searched), watch
        watches.remove(db, watch.id)
    total = noting + matching + sending
    print(
        f"{WATCHES} watches, {NEW_ITEMS:,} new items on {archive:,}: {total:.2f} s (noting "
        f"{noting:.2f}, finding {found:,} matches {matching:.2f}, {len(hook.posts)} messages to a "
        f"webhook on loopback {sending:.2f}){'  OVER TARGET' if total > TARGET_SECONDS else ''}"
    )
    return ["watches"] if total > TARGET_SECONDS else []
