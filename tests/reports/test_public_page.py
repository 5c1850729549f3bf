import math
import re
import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest
from lxml import html

from aubebot.policy import Policy, load_policy
from aubebot.policy.loading import SHIPPED
from aubebot.policy.model import LANGUAGES, PLEDGES
from aubebot.reports.public_pages.claims import claims
from aubebot.reports.public_pages.robot import robot_page
from tests.support.content import PARAGRAPHS, article, entry, feed
from tests.support.web import gaps

OWN = """extends = "aubebot"
token = "QuayBot"
user_agent = "QuayBot/1.0 (+https://quay.example/bot)"
operator = "Quay Courier"
info_url = "https://quay.example/bot"
contact = "robot@quay.example"
"""


def text(base="aubebot", language="en", **values):
    page = robot_page(replace(load_policy(base), **values), language, "html")
    return html.fromstring(page).find(".//main").text_content()


def wording(language):
    file = files("aubebot.reports.public_pages.wording") / f"{language}.toml"
    return tomllib.loads(file.read_text("utf-8"))


@pytest.mark.parametrize("language", sorted({*LANGUAGES} - {"en"}))
def test_each_language_makes_the_same_claims_with_the_same_values(language):
    def outline(texts):
        marks = r"`[^`]*`|\{\w+\}|\b[0-9]{2,4}\b"
        said = {name: sorted(re.findall(marks, text)) for name, text in texts["claims"].items()}
        return said, texts["labels"].keys(), texts["units"].keys(), texts["top"].keys()

    assert outline(wording(language)) == outline(wording("en"))


def test_every_sentence_is_used_by_some_policy():
    base = load_policy("aubebot")
    policies = [
        *map(load_policy, SHIPPED),
        replace(base, spiders=(), max_crawl_delay_seconds=0, pledges=PLEDGES),
        replace(base, spiders=("feeds", "capture"), pages_total=0, tdm="off"),
        replace(base, addresses=("192.0.2.1",), sign_requests=True, sitemaps=True),
        replace(base, contact="robot@aube.example", text_seconds=60, withdrawn_seconds=60),
    ]
    used = {claim for policy in policies for some in claims(policy).values() for claim in some}
    assert used | {"intro", "footer"} == wording("en")["claims"].keys()
    for policy in policies:
        for language in LANGUAGES:
            assert policy.user_agent in robot_page(policy, language, "md")


@pytest.mark.parametrize(
    ("language", "figures"),
    [
        ("en", "1.25 seconds|22 seconds|1 hour|1 entry|712 characters|3 pages|12 pages|90 seconds"),
        ("fr", "1,25 seconde|22 secondes|1 heure|1 entrée|712 caractères|12 pages"),
        ("pt", "1,25 segundo|22 segundos|1 hora|1 item|712 caracteres|12 páginas"),
        ("cs", "1,25 sekundy|22 sekund|1 hodinu|1 položku|712 znaků|3 stránky|12 stránek"),
        ("pl", "1,25 sekundy|22 sekundy|1 godzinę|1 wpis|712 znaków|3 strony|12 stron|90 sekund"),
    ],
)
def test_figures_follow_the_policy_in_good_grammar(language, figures):
    page = text(
        language=language,
        host_gap_seconds=1.25,
        max_crawl_delay_seconds=22,
        feed_interval_seconds=3600,
        items_per_read=1,
        short_summary_chars=712,
        pages_per_source=3,
        pages_total=12,
        quota_window_seconds=90,
    )
    for figure in figures.split("|"):
        assert re.search(rf"\b{figure}\b", page), figure
    assert not re.search(r"\b(1[.,]5|15|40|60|600)\b", page)


@pytest.mark.parametrize(
    ("values", "appears", "goes"),
    [
        ({"pages_total": 0}, "No article pages", "An article’s page"),
        ({"read_pages": "on-request"}, "editors asks", "when the feed carries it"),
        ({"items_per_read": math.inf}, "all the entries", "newest first"),
        ({"max_crawl_delay_seconds": math.inf}, "however long", "obeyed, up to"),
        ({"max_crawl_delay_seconds": 1}, "does not lengthen", "To slow it down"),
        ({"tdm": "off"}, "does not read reservations", "tdm-reservation"),
        ({"spiders": ("feeds", "sites")}, "one icon", "and no image."),
        ({"spiders": ("capture",)}, "A real browser", "no automated browser"),
        ({"text_seconds": 30 * 86400}, "kept for 30 days", None),
        ({"withdrawn_seconds": 7 * 86400}, "7 days after we find it gone", None),
        ({"contact": "robot@aube.example"}, "how to reach us: robot@aube.example", None),
        ({"sitemaps": True}, "A news sitemap", None),
        ({"ledger_seconds": 30 * 86400}, "30 days after the visit", "90 days"),
        ({"on_refusal": "close"}, "closes that source", None),
        ({"addresses": ("192.0.2.0/28",)}, "192.0.2.0/28", None),
        ({"sign_requests": True}, "aube.news/.well-known/http-message-signatures-directory", None),
    ],
)
def test_claims_follow_the_policy(values, appears, goes):
    before, after = text(), text(**values)
    assert appears in after and appears not in before
    assert goes is None or (goes in before and goes not in after)


def test_the_site_check_states_its_retries_and_what_a_refusal_does():
    page = text("praha-x")
    assert "at most 2 further tries in 7 days, and waits at least 24 hours" in page
    assert "not checked again until a person reopens it" in page
    assert "further tr" not in text("praha-x", site_retries=0)
    assert "not checked again" not in text("praha-x", on_refusal="back-off")


@pytest.mark.parametrize("form", ["html", "md"])
def test_the_page_is_written_in_czech(robot, form):
    robot.env["AUBEBOT_POLICY"] = "praha-x"
    page = robot.cli("policy", "page", "--lang", "cs", "--format", form).stdout
    for words in "kronika Prahy", "3 sekundy", "6 hodin", "7 dní", "2 další pokusy":
        assert words in page
    assert form == "md" or '<html lang="cs">' in page


def test_tdmrep_json_is_named_only_if_it_is_read():
    assert "tdmrep.json" in text() and "tdmrep.json" not in text(tdm="page")


@pytest.mark.parametrize("language", LANGUAGES)
def test_another_robot_inherits_nothing_that_is_true_of_aube_alone(tmp_path, language):
    (tmp_path / "own.toml").write_text(OWN)
    policy = load_policy(str(tmp_path / "own.toml"))
    page = robot_page(policy, language, "html")
    assert "aube" not in page.lower() and 'href="mailto:robot@quay.example"' in page
    assert not {claim for some in claims(policy).values() for claim in some} & set(PLEDGES)

    (tmp_path / "slower.toml").write_text('extends = "aubebot"\nhost_gap_seconds = 4')
    assert load_policy(str(tmp_path / "slower.toml")).pledges == load_policy("aubebot").pledges


@pytest.mark.parametrize("form", ["html", "md"])
def test_the_page_sends_nobody_to_where_they_already_are(robot, form):
    robot.set_policy(contact="http://www.aube.news/robot/")
    done = robot.cli("policy", "page", "--format", form)
    assert "Contact" not in done.stdout and "how to reach us" not in done.stdout
    assert "Set `contact`" in done.stderr
    robot.set_policy(contact="https://aube.news/contact")
    done = robot.cli("policy", "page", "--format", form)
    assert ("Contact" in done.stdout, done.stderr) == (True, "")


def test_values_stay_text_and_the_page_loads_nothing():
    nasty = "<img src=x> [a](javascript:1) `b`"
    values = {"operator": nasty, "contact": "javascript:1", "user_agent": f"AubeBot {nasty}"}
    policy = replace(load_policy("aubebot"), **values)
    page = html.fromstring(robot_page(policy, "en", "html"))
    assert nasty in page.text_content() and not page.xpath("//script | //*[@src]")
    assert all(link.startswith(("https://", "#")) for link in page.xpath("//a/@href"))
    markdown = robot_page(policy, "en", "md")
    assert rf"`` AubeBot {nasty} ``" in markdown and r"\<img src=x\> \[a\]" in markdown


def test_show_prints_a_policy_that_reads_back_the_same(robot):
    robot.set_policy(items_per_read=math.inf)
    assert Policy.from_values(tomllib.loads(robot.cli("policy", "show").stdout)) == robot.policy
    assert Policy.from_values(robot.json("policy", "show")) == robot.policy


def test_the_crawler_obeys_the_lines_that_the_page_gives(robot, web):
    robot.set_policy(max_crawl_delay_seconds=0.4)
    page = html.fromstring(robot.cli("policy", "page", "--lang", "pl").stdout)
    lines = {block.get("id"): block.text_content() for block in page.iter("pre")}
    sites = {name: web.site() for name in lines}
    for name, site in sites.items():
        site["/feed.xml"] = feed([entry(1, "/private/1"), entry(2, "/2")])
        head = lines[name] if name in ("declare", "signals") else ""
        site["/private/1"] = site["/2"] = article(head=head)
        if lines[name].startswith("User-agent"):
            others = "Allow: /" if name in ("block", "feed-only") else "Disallow: /"
            site["/robots.txt"] = f"{lines[name]}\n\nUser-agent: *\n{others}\n"
        robot.add(site.url("/feed.xml"))
    sites["tdmrep-rules"]["/.well-known/tdmrep.json"] = lines["tdmrep-rules"]
    robot.crawl()

    everything = {"/feed.xml", "/private/1", "/2"}
    assert {name: everything.intersection(site.paths) for name, site in sites.items()} == {
        "block": set(),
        "slow": everything,
        "limit": {"/feed.xml", "/2"},
        "feed-only": {"/feed.xml"},
        "allow": everything,
        "declare": everything,
        "signals": everything,
        "tdmrep-rules": {"/feed.xml"},
    }
    assert min(gaps(sites["slow"].visits)) >= 0.4
    for name, status in ("declare", "paywalled"), ("signals", "reserved"), ("allow", "page"):
        items = [item for item in robot.items() if item.url.startswith(sites[name].url())]
        assert [item.text_status for item in items] == [status] * 2
        assert all((PARAGRAPHS[1] in (item.body or "")) == (status == "page") for item in items)
