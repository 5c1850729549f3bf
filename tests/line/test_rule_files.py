import pytest

from aubebot.line import rule_files
from aubebot.line.rule_files import RuleFiles
from aubebot.reading.rules.robots import Rules
from aubebot.store import robots


@pytest.fixture
def parsed(monkeypatch):
    """The size of each text that gets parsed."""
    sizes = []
    monkeypatch.setattr(rule_files, "Rules", lambda *a: sizes.append(len(a[0])) or Rules(*a))
    return sizes


def long_file(db, number):
    body = f"User-agent: AubeBot\nCrawl-delay: 4\nDisallow: /{number}/\n{'Allow: /a' * 1000}"
    url = f"http://{number}.test/robots.txt"
    robots.save(db, url, robots.StoredFile(0, robots.text_id(db, body.encode())))
    return robots.load(db, url)


def test_a_long_text_is_not_parsed_again_for_what_an_earlier_run_found(robot, parsed):
    def run(token="AubeBot", path="/1/feed"):
        files = RuleFiles(robot.db, token, remembers=True)
        file = files.of(robots.PATH, long_file(robot.db, 1))
        return file.crawl_delay, bool(file.forbids(f"http://1.test{path}")), len(parsed)

    assert run() == run() == (4, True, 1)
    assert run(path="/feed") == (4, False, 2)
    assert run(token="Other") == (0, False, 3)


def test_only_so_much_stays_parsed_and_the_rest_still_answers(robot, parsed, monkeypatch):
    monkeypatch.setattr(rule_files, "_PARSED_BYTES", 20_000)
    files = RuleFiles(robot.db, "AubeBot")
    texts = [files.of(robots.PATH, long_file(robot.db, number)) for number in range(3)]
    for page in ("a", "b"):
        assert all(text.forbids(f"http://x.test/{n}/{page}") for n, text in enumerate(texts))
    assert len(parsed) == 6
    assert texts[2].forbids("http://x.test/2/c") and len(parsed) == 6
