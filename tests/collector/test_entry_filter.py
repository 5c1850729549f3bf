import pytest

from aubebot.reading.feeds.entry_filter import EntryFilter
from tests.support.content import article, entry, feed, pages_asked
from tests.support.web import Reply


@pytest.mark.parametrize(
    ("text", "title", "is_found"),
    [
        ("sponsorise", "Contenu SPONSORISÉ : une grue", True),
        ("Énergie", "Les energies marines", True),
        ("sponsor", "Sponsored: a crane", True),
        ("[pub]", "Grue[PUB]", True),
        ("l'offre  du jour", "L’offre du\u00a0jour", True),
        ("広告", "これは広告です", True),
        ("c++", "C++20 at sea", True),
        ("AI", "AI-driven cranes", True),
        ("AI", "Air quality, they said", False),
        ("publi", "La République", False),
        ("a.c", "abc", False),
    ],
)
def test_a_text_is_found_where_a_word_begins(text, title, is_found):
    assert EntryFilter(only=[text]).wants(title, [], []) is is_found
    assert EntryFilter(skip=[text]).wants("Other", [], [title]) is not is_found
    assert not EntryFilter(skip=[text], only=[text]).wants("Other", [title], [])


def show(site, entries):
    etag = f'"{len(entries)}"'
    whole, unchanged = feed(entries, ETag=etag), Reply(status=304)
    site["/feed.xml"] = lambda v: unchanged if v.headers.get("if-none-match") == etag else whole


def filed(number, category):
    return entry(number).replace("</item>", f"<category>{category}</category></item>")


def stored(robot):
    return sorted(int(item.url.rpartition("/")[2]) for item in robot.items())


def test_the_filter_applies_before_the_forty_are_chosen_and_can_change(robot, site):
    robot.set_policy(pages_total=0)
    show(site, [filed(n, ("Mer", "Ciel", "Terre", "Feu")[n % 4]) for n in range(1, 221)])
    robot.add(site.url("/feed.xml"))
    robot.cli("sources", "edit", 1, "--only", "mer")
    robot.crawl()
    robot.crawl()
    sea = [*range(64, 221, 4)]
    assert stored(robot) == sea
    robot.cli("sources", "edit", 1, "--only", "", "--only", "ciel")
    said = robot.cli("sources", "edit", 1, "--skip", "Report 217", "--skip", "feu").stdout
    assert "only the entries with “ciel”, except those with “Report 217” or “feu”" in said
    robot.crawl()
    robot.crawl()
    assert stored(robot) == sorted([*sea, *range(57, 214, 4)])
    assert robot.column("SELECT status FROM requests WHERE kind = 'feed' ORDER BY id") == [
        *(200, 304, 200, 304)
    ]
    robot.cli("audit")


def test_a_skipped_entry_costs_no_page_and_comes_in_once_the_filter_is_cleared(robot, site):
    site["/articles/1"] = site["/articles/2"] = site["/articles/3"] = article()
    show(site, [entry(1, title="Publicité : une grue")])
    robot.add(site.url("/feed.xml"))
    robot.cli("sources", "edit", 1, "--skip", "PUBLICITE")
    robot.crawl()
    assert (stored(robot), robot.source().last_error) == ([], None)
    show(site, [entry(1, title="Publicité : une grue"), entry(2), filed(3, "Publicité")])
    robot.crawl()
    assert (stored(robot), pages_asked(site)) == ([2], [2])
    assert "except those with “PUBLICITE”" in robot.cli("why", site.url("/feed.xml")).stdout
    robot.cli("sources", "edit", 1, "--skip", "")
    robot.crawl()
    assert stored(robot) == [1, 2, 3]


def test_the_entries_of_a_burst_that_wait_are_filtered_too(robot, site):
    robot.set_policy(pages_total=0)
    show(site, [entry(1)])
    robot.add(site.url("/feed.xml"))
    robot.crawl()
    show(site, [entry(1), *(filed(n, ("Even", "Odd")[n % 2]) for n in range(2, 62))])
    robot.crawl()
    robot.cli("sources", "edit", 1, "--skip", "odd")
    robot.crawl()
    assert stored(robot) == [1, *range(2, 22, 2), *range(22, 62)]
