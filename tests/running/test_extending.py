"""Other people's components, in real runs, judged by what the sites saw."""

import json
import subprocess

import pytest

from tests.support.content import LONG_TEXT, PAID, article, publish
from tests.support.robot import BIN, ROOT
from tests.support.web import Reply, wait_until

RECORDER = """
class Keep:
    def process_item(self, item):
        with open(os.environ["KEPT"], "a") as file:
            print(json.dumps(ItemAdapter(item).asdict(), default=str), file=file)
        return item
"""


@pytest.fixture
def extend(robot, tmp_path):
    """Run with this settings module. Returns a function that reads what `Keep` received."""

    def extend(source):
        imports = "import json, os, scrapy\nfrom itemadapter import ItemAdapter\n"
        module = f"from aubebot.settings import *\n{imports}{RECORDER}\n{source}"
        (tmp_path / "own.py").write_text(module)
        kept = tmp_path / "kept.jsonl"
        kept.touch()
        robot.env |= {"PYTHONPATH": str(tmp_path), "SCRAPY_SETTINGS_MODULE": "own", "KEPT": kept}
        return lambda: [json.loads(line) for line in kept.read_text().splitlines()]

    return extend


def scrapy(robot, *arguments):
    command = [BIN / "scrapy", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=robot.env, capture_output=True, text=True)


def test_the_documented_example(robot, web, site):
    cms = web.site()
    cms["/items"] = Reply(headers={"Connection": "close"})
    robot.add(publish(site, short=1, long=1), publish(site, long=1, path="/live/feed.xml"))
    robot.env["PYTHONPATH"] = str(ROOT / "examples/extending")
    robot.env |= {"SCRAPY_SETTINGS_MODULE": "my_newsroom", "no_proxy": "*"}
    log = robot.cli("crawl", "-s", f"CMS_URL={cms.url('/items')}", "-s", "STATS_DUMP=1").stderr
    assert [visit.method for visit in cms.visits if visit.method] == ["POST"] * 2
    assert "'languages/en': 2" in log
    assert f"{site.url('/articles/1')} answered 200" in log
    assert "/live/feed.xml" not in site.paths
    assert "Items: 2 new" in log


@pytest.mark.parametrize("order", [0, 300])
def test_a_pipeline_receives_each_new_item_once_as_it_ended_up(robot, site, extend, order):
    kept = extend(f"ITEM_PIPELINES = {{Keep: {order}}}")
    robot.add(publish(site, short=2, long=1))
    site["/articles/1"] = article(head=PAID)
    robot.crawl()
    robot.crawl()
    assert [item["text_status"] for item in kept()] == ["feed", "page", "paywalled"]
    assert not any("body" in item for item in kept())
    publish(site, long=1, first=4)
    robot.crawl("-s", "FEED_EXPORT_FIELDS=title,body")
    assert [item["body"] for item in kept()[3:]] == [LONG_TEXT]


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_the_items_of_a_run_that_was_stopped_are_passed_on(robot, site, extend, ending):
    kept = extend("ITEM_PIPELINES = {Keep: 300}")
    robot.add(publish(site, short=1))
    site["/articles/1"] = Reply(article(), delay=2)
    run = robot.start_crawl()
    wait_until(lambda: "/articles/1" in site.paths)
    getattr(run, ending)()
    run.communicate()
    assert len(kept()) == (ending == "terminate")
    robot.crawl()
    assert [item["title"] for item in kept()] == ["Report 1"]


def test_a_pipeline_that_raises_loses_no_row_and_no_other_item(robot, site, extend):
    kept = extend("""
class Fussy:
    def process_item(self, item):
        assert item.id != 1
        return item
ITEM_PIPELINES = {Fussy: 1, Keep: 2}""")
    robot.add(publish(site, short=1, long=2))
    done = scrapy(robot, "crawl", "feeds")
    assert (done.returncode, "A pipeline failed on 1 item" in done.stderr) == (1, True)
    assert (robot.statuses(), len(kept())) == (["page", "feed", "feed"], 2)


def test_an_extension_alone_gets_the_items_and_the_summary_stays(robot, site, extend):
    kept = extend("""
class Listen(Keep):
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect((self := cls()).process_item, scrapy.signals.item_scraped)
        return self""")
    robot.add(publish(site, long=2))
    assert "Items: 2 new" in robot.crawl("-s", 'EXTENSIONS={"own.Listen": 1}').stderr
    assert len(kept()) == 2


TAMPERING = {
    "identity": "request.headers['User-Agent'] = 'Mozilla/5.0'",
    "cookie": "request.headers['Cookie'] = 'a=1'",
    "method": "request.method = 'HEAD'",
    "address": "return request.replace(url=request.url + '?other')",
    "new request": "return scrapy.Request(request.url)",
    "cache": "return scrapy.http.Response(request.url)",
}


@pytest.mark.parametrize("path", ["/robots.txt", "/feed.xml", "/articles/1"])
@pytest.mark.parametrize("change", TAMPERING)
def test_a_changed_request_is_refused_alone_and_nothing_is_lost(robot, web, extend, change, path):
    site, other = web.site(), web.site()
    extend(f"""
class Tamper:
    def process_request(self, request):
        if request.url == {site.url(path)!r}:
            {TAMPERING[change]}""")
    robot.add(publish(site, short=1), publish(other, long=1))
    log = robot.crawl("-s", 'DOWNLOADER_MIDDLEWARES={"own.Tamper": 999}', code=1).stderr
    assert f"A request to {site.host} was refused" in log
    assert [seen for seen in site.paths if seen.startswith(path)] == []
    assert "feed" in robot.statuses()
    robot.crawl()
    assert robot.statuses() == ["page", "feed"]


def test_an_extension_can_neither_send_a_request_nor_change_a_recorded_one(robot, site, extend):
    extend(f"""
class Meddle:
    @classmethod
    def from_crawler(cls, crawler):
        (self := cls()).crawler = crawler
        crawler.signals.connect(self.send, scrapy.signals.spider_opened)
        crawler.signals.connect(self.change, scrapy.signals.request_reached_downloader)
        return self
    async def send(self):
        self.crawler.engine.crawl(scrapy.Request({site.url("/queued")!r}))
        try:
            await self.crawler.engine.download_async(scrapy.Request({site.url("/direct")!r}))
        except scrapy.exceptions.IgnoreRequest:
            pass
    def change(self, request):
        request.headers["Referer"] = "http://127.0.0.1/"
EXTENSIONS = {{Meddle: 1}}""")
    robot.add(publish(site, long=1))
    log = robot.crawl(code=1).stderr
    assert (log.count("made it"), "changed its headers" in log, site.visits) == (2, True, [])


def test_a_middleware_cannot_retry_or_talk_robots_txt_away(robot, web, extend):
    extend("""
class Lenient:
    def process_response(self, request, response):
        return response.replace(body=b"") if b"Disallow" in response.body else response
class Retry:
    def process_response(self, request, response):
        return request.copy() if response.status == 500 else response
DOWNLOADER_MIDDLEWARES |= {Lenient: 100, Retry: 200}""")
    banned, broken = web.site(), web.site()
    robot.add(publish(banned, long=1), broken.url("/feed.xml"))
    banned["/robots.txt"], broken["/feed.xml"] = "User-agent: *\nDisallow: /", Reply(status=500)
    robot.crawl(code=1)
    assert (banned.paths, len(broken.visits_to("/feed.xml"))) == (["/robots.txt"], 1)


@pytest.mark.parametrize(
    "source",
    [
        'del DOWNLOADER_MIDDLEWARES_BASE["aubebot.middlewares.robots.Robots"]',
        """
class Loosen:
    def update_settings(self, settings):
        settings["DOWNLOADER_MIDDLEWARES"]["aubebot.middlewares.robots.Robots"] = None
ADDONS = {Loosen: 1}""",
    ],
)
def test_our_middlewares_cannot_be_removed(robot, site, extend, source):
    extend(source)
    robot.add(publish(site, long=1))
    assert "overriding DOWNLOADER_MIDDLEWARES" in robot.crawl(code=1).stderr
    assert site.visits == []


def test_a_run_can_be_limited_to_a_source_or_a_tag(robot, web):
    lab, science, other = sites = [web.site() for _ in range(3)]
    robot.cli("sources", "add", publish(lab, short=1), "--name", "Labo")
    robot.cli("sources", "add", publish(science, short=1), "--tag", "Énergie")
    robot.add(publish(other, short=1))
    robot.crawl("-a", "source=labo", "-a", "_job=1")
    assert [bool(site.visits) for site in sites] == [True, False, False]
    web.forget()
    robot.cli("crawl", "--tag", "energie")
    assert [bool(site.visits) for site in sites] == [False, True, False]
    web.forget()
    for wrong in ("source=Nobody", "tag=sport", "sources=Labo"):
        (line,) = robot.crawl("-a", wrong, code=1).stderr.splitlines()
        assert any(part in line for part in wrong.split("="))
    assert web.visits == []


def test_debug_output_is_scrapys_and_quotes_no_publisher(robot, site, extend):
    extend("""
class AsDict:
    def process_item(self, item):
        return ItemAdapter(item).asdict()
ITEM_PIPELINES = {AsDict: 1}""")
    robot.add(publish(site, short=1, long=1))
    log = robot.crawl("-L", "DEBUG", "-s", "STATS_DUMP=1", "-s", "FEED_EXPORT_FIELDS=body").stderr
    for usual in ("Crawled (200)", "Scraped from", "'item_scraped_count': 2"):
        assert usual in log
    assert [text for text in ("Report 1", "short summary", "harbour") if text in log] == []


@pytest.mark.parametrize("command", ["fetch", "shell", "view", "parse"])
def test_scrapys_commands_ask_for_no_address(robot, site, command):
    done = scrapy(robot, command, site.url())
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "aubebot sources add" in line, site.visits) == (1, True, [])


def test_the_shell_opens_a_file_and_cannot_fetch(robot, site, tmp_path):
    (page := tmp_path / "page.html").write_text(article())
    assert scrapy(robot, "shell", page, "-c", "response.css('h1::text').get()").stdout == "Report\n"
    assert "Unsupported URL" in scrapy(robot, "shell", "-c", f"fetch({site.url()!r})").stderr
    assert site.visits == []
