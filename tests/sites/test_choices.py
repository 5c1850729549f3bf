"""What is held out of the ranking, and what the operator makes of it."""

import pytest
from lxml import html

from aubebot.reading.page import parse_page
from aubebot.sites.placeholder import is_a_page, placeholder
from tests.sites.checking import check, check_after, top
from tests.sites.publishing import PNG, home, import_sites, publish_home
from tests.support.web import Reply, redirect

REFRESH = '<meta http-equiv="Refresh" content="0; url=/cs/">'
LONG = "<p>The ferry will run every ten minutes from Monday, the harbour master says.</p>" * 30


def is_held(page):
    body = page.encode()
    return not is_a_page(body, "text/html") or bool(placeholder(parse_page(body, "text/html")))


@pytest.mark.parametrize(
    "page",
    [
        home("Welcome to nginx!", body="<h1>Welcome to nginx!</h1>"),
        home("Apache2 Debian Default Page: It works", body=LONG),
        home("Test Page for the Nginx HTTP Server on AlmaLinux"),
        "<html><body><h1>It works!</h1></body></html>",
        home("IIS Windows Server", body='<a href="/"><img src="i.png"></a>'),
        home("Index of /", body='<a href="a">a</a>'),
        home("Redirecting...", head=REFRESH),
        home("Redirecting to https://www.example.org/"),
        home("Přesměrování…", body="<script>location = '/cs/'</script>"),
        home("", head=REFRESH, body='<a href="/cs/">Pokračovat</a>'),
        home("404 Not Found"),
        home("Doména pristav.example je na prodej", body=LONG),
        home("pristav.example", body="<h1>This domain is for sale!</h1>"),
        home("Stránky se připravují"),
        '{"status": "ok"}',
        "[]",
        "OK",
        " \n",
    ],
)
def test_what_is_no_site(page):
    assert is_held(page)


@pytest.mark.parametrize(
    "page",
    [
        home("nginx", body=LONG),
        home("Přístav", body='<div id="app"></div>'),
        home("", body='<div id="app"></div><script src="/app.js"></script>'),
        home("Přístav", head=REFRESH),
        home("Coming Soon", body=LONG),
        home("Redirecting...", head='<meta property="og:site_name" content="Přístav">'),
        home("Domény na prodej | Burza domén"),
        home("Byty na prodej"),
        home("Reality.example - byty a domy na prodej"),
        home("Rádio 500"),
        home("Index of Harbours"),
        home("Zprávy", body="<h1>Welcome to nginx! Why you see this page</h1>" + LONG),
        '<frameset><frame src="/main.html"></frameset>',
    ],
)
def test_what_is_a_site(page):
    assert not is_held(page)


def test_placeholders_are_held_out_until_they_are_kept_or_become_sites(robot, web):
    replies = [
        home("Welcome to nginx!"),
        home("Redirecting...", head=REFRESH),
        Reply('"ok"', headers={"Content-Type": "application/json"}),
        Reply(status=204),
        Reply(PNG, headers={"Content-Type": "image/png"}),
    ]
    for reply in replies:
        web.site()["/"] = reply
    nginx, stub, data, *_ = held = list(web.sites)
    real = publish_home(web.site())
    import_sites(robot, *(site.url() for site in held), real)
    check(robot)
    assert top(robot, "url") == [(real,)]
    assert "Held out: 5" in robot.cli("sites", "top").stderr
    listed = robot.json("sites", "held")
    assert [entry["url"] for entry in listed if entry["reason"]] == [site.url() for site in held]
    assert all(site.paths == ["/robots.txt", "/"] for site in held)

    robot.cli("sites", "keep", stub.url())
    publish_home(nginx, title="Quay Courier")
    data["/"] = Reply(status=503)  # a failure does not make it a site
    check_after(robot, "7 days")
    names = ["Quay Courier", f"{stub.host}:{stub.port}", "Harbour Gazette"]
    assert top(robot, "name", "movement") == [(name, 0) for name in names]


def test_choices_outlive_an_import_and_move_nobody(robot, web):
    hidden, mobile, renamed, main, alias, last = (web.site() for _ in range(6))
    urls = [publish_home(site, title=f"Site {n}") for n, site in enumerate(web.sites, 1)]
    alias["/"] = redirect(hidden.url())
    import_sites(robot, *urls)
    check(robot)
    robot.cli("sites", "hide", alias.url())
    robot.cli("sites", "rename", renamed.url(), " Přístav  <Lodín> ")
    robot.cli("sites", "merge", mobile.url(), main.url())
    import_sites(robot, last.url())
    import_sites(robot, *urls)
    check_after(robot, "7 days")

    assert top(robot, "name", "rank", "movement", "merged") == [
        ("Site 4", 2, 0, [mobile.url()]),
        ("Přístav <Lodín>", 3, 0, []),
        ("Site 6", 6, 0, []),
    ]
    assert [entry["url"] for entry in robot.json("sites", "held")] == [hidden.url()]
    assert len(robot.json("sites", "choices")) == 3
    refused = robot.cli("sites", "merge", main.url(), mobile.url(), code=1)
    assert "one entry already" in refused.stderr
    assert "held out" in robot.cli("sites", "merge", last.url(), hidden.url(), code=1).stderr

    robot.cli("sites", "merge", main.url(), last.url())
    assert top(robot, "name", "merged")[0] == ("Site 6", [mobile.url(), main.url()])
    for site in hidden, mobile, renamed, main:
        robot.cli("sites", "reset", site.url())
    assert top(robot, "name", "movement") == [(f"Site {n}", 0) for n in (1, 2, 3, 4, 6)]


def test_a_hidden_domain_does_not_hide_the_site_that_it_comes_to_lead_to(robot, web):
    bought, buyer = web.site(), web.site()
    import_sites(robot, publish_home(bought), publish_home(buyer))
    check(robot)
    robot.cli("sites", "hide", bought.url())
    bought["/"] = redirect(buyer.url(), 301)
    check_after(robot, "7 days")
    assert top(robot, "url") == [(buyer.url(),)]


def test_a_choice_must_name_an_entry(robot):
    import_sites(robot, "a.example", "b.example", "háčky.example")
    robot.cli("sites", "hide", "WWW.A.example/cs/")
    assert top(robot, "name") == [("b.example",), ("háčky.example",)]
    assert "not in the ranking" in robot.cli("sites", "keep", "c.example", code=1).stderr
    assert "not a site's address" in robot.cli("sites", "hide", "a example", code=1).stderr
    assert "Nothing was chosen" in robot.cli("sites", "reset", "b.example", code=1).stderr
    robot.cli("sites", "rename", "b.example", " ", code=2)
    robot.cli("exclude", "b.example")
    robot.cli("sites", "keep", "b.example", code=1)


def test_the_ranking_is_written_in_czech(robot, web):
    first, shy, newcomer = (web.site() for _ in range(3))
    shy["/"] = Reply(status=403)
    import_sites(robot, publish_home(first), shy.url())
    check(robot)
    import_sites(robot, publish_home(newcomer), first.url(), shy.url())
    check_after(robot, "7 days")
    robot.sql("UPDATE sites SET checked_at = '2026-09-02 22:30Z'")
    page = html.fromstring(robot.cli("sites", "top", "--format", "html", "--lang", "cs").stdout)
    text = page.find(".//main").text_content()
    assert page.get("lang") == "cs" and page.xpath("//span/@title") == ["pokles"] * 2
    for words in "3. září 2026", "novinka", "· neověřeno", "Šipky ukazují":
        assert words in text
    assert "not verified" in robot.cli("sites", "top", "--format", "html").stdout
