"""The weekly site check, judged by what the sites saw."""

import threading

from tests.sites.checking import check, found, let_pass
from tests.sites.publishing import PNG, home, import_sites, png, publish_home
from tests.support.web import Reply, gaps, redirect, wait_until

WHOLE = ["/robots.txt", "/", "/favicon.ico"]


def test_the_home_page_and_one_icon_are_opened_once_a_week(robot, web):
    plain, declared = web.site(), web.site()
    links = '<link rel="stylesheet" href="/s.css"><meta http-equiv="refresh" content="0;url=/x">'
    publish_home(plain, head=links, body='<a href="/a">Secret sentence</a><img src="/i.png">')
    head = '<meta property="og:site_name" content="Přístav"><link rel="shortcut icon" href="i.png">'
    publish_home(declared, head=head)
    declared["/i.png"] = png(b"\0\0\xff")
    robot.set_policy(host_gap_seconds=0.2)
    import_sites(robot, plain.url(), declared.url())
    check(robot)
    let_pass(robot, "6 days 23 hours")
    import_sites(robot, plain.url())  # leaving the list and coming back changes nothing
    import_sites(robot, plain.url(), declared.url())
    check(robot)

    assert (plain.paths, declared.paths) == (WHOLE, ["/robots.txt", "/", "/i.png"])
    assert min(gaps(plain.visits)) >= 0.2 and web.most_sockets_open == 1
    assert {visit.headers["user-agent"] for visit in web.visits} == {robot.policy.user_agent}
    assert found(robot, "alive", "final_url", "name", "icon") == [
        (True, plain.url(), "Harbour Gazette", PNG),
        (True, declared.url(), "Přístav", png(b"\0\0\xff")),
    ]
    for table in ("sites", "site_answers", "requests"):
        assert "Secret" not in str(robot.sql(f"TABLE {table}"))

    let_pass(robot, "1 hour")
    plain["/"] = Reply(status=503)
    check(robot)
    assert plain.paths == [*WHOLE, "/robots.txt", "/"]
    assert found(robot, "alive", "name") == [(None, "Harbour Gazette"), (True, "Přístav")]


def test_a_ban_or_a_refusal_is_not_death(robot, web):
    challenge = Reply(status=403, headers={"cf-mitigated": "challenge"})
    cases = [
        ("/robots.txt", "User-agent: Praha-X\nDisallow: /", None, "disallowed", 1),
        ("/robots.txt", Reply(status=429), None, "refused", 1),
        ("/robots.txt", challenge, None, "refused", 1),
        ("/", Reply(status=403), None, "refused", 2),
        ("/", Reply(status=429), None, "refused", 2),
        ("/", challenge, None, "refused", 2),
        ("/robots.txt", Reply(status=500), None, "unverified", 1),
        ("/robots.txt", Reply(raw=b""), None, "failing", 1),
        ("/", Reply(status=502), None, "failing", 2),
        ("/", Reply(status=404), None, "failing", 2),
        ("/", redirect("/"), None, "unverified", 2),
        ("/", redirect("ftp://127.0.0.1/"), None, "unverified", 2),
        ("/robots.txt", "User-agent: *\nDisallow: /favicon.ico", True, "alive", 2),
        ("/favicon.ico", Reply(status=403), True, "alive", 3),
        ("/favicon.ico", redirect("/"), True, "alive", 3),
        ("/favicon.ico", Reply(home(), headers={"Content-Type": "image/png"}), True, "alive", 3),
        ("/favicon.ico", PNG + bytes(300_000), True, "alive", 3),
    ]
    for path, reply, *_ in cases:
        publish_home(site := web.site())
        site[path] = reply
    import_sites(robot, *(site.url() for site in web.sites))
    check(robot)
    check(robot)

    assert found(robot, "alive", "outcome", "icon") == [(*case[2:4], None) for case in cases]
    assert [site.paths for site in web.sites] == [WHOLE[: case[4]] for case in cases]
    robot.cli("audit")


def test_domains_that_lead_to_one_home_page_open_it_once_between_them(robot, web):
    first, second, target, late = (web.site() for _ in range(4))
    publish_home(target)
    first["/"] = redirect(target.url("/?utm_source=first"), 301)
    second["/"] = late["/"] = redirect(target.url())
    import_sites(robot, first.url(), second.url())
    check(robot)
    let_pass(robot, "4 days")
    import_sites(robot, first.url(), second.url(), target.url(), late.url())
    check(robot)
    assert target.paths == WHOLE
    assert set(found(robot, "final_url", "name", "icon")) == {
        (target.url(), "Harbour Gazette", PNG)
    }

    let_pass(robot, "3 days")
    target["/"] = home("Quay Courier")
    check(robot)
    let_pass(robot, "4 days")
    check(robot)
    assert target.paths == WHOLE * 2
    assert found(robot, "name") == [("Quay Courier",)] * 4


def test_a_page_behind_a_redirect_waits_out_its_own_week(robot, site):
    site["/"], site["/cs/"] = redirect("/cs/"), home()
    import_sites(robot, site.url())
    check(robot)
    let_pass(robot, "7 days")
    later = "UPDATE site_answers SET asked_at = asked_at + interval '1 hour' WHERE url = %s"
    robot.sql(later, site.url("/cs/"))
    site["/cs/"] = home("Quay Courier")
    check(robot)
    assert (site.paths.count("/"), site.paths.count("/cs/")) == (2, 1)

    let_pass(robot, "1 hour")
    check(robot)
    assert (site.paths.count("/"), site.paths.count("/cs/")) == (2, 2)
    assert found(robot, "name") == [("Quay Courier",)]


def test_a_chain_ends_after_five_redirects(robot, site):
    site["/"] = redirect("/1")
    for number in range(1, 9):
        site[f"/{number}"] = redirect(f"/{number + 1}")
    import_sites(robot, site.url())
    check(robot)
    assert site.paths == ["/robots.txt", "/", "/1", "/2", "/3", "/4", "/5"]
    assert found(robot, "alive", "reason") == [(None, "more than 5 redirects")]


def test_a_typed_loopback_origin_serves_that_site_alone(robot, web):
    del robot.env["AUBEBOT_TRUSTED_NETWORKS"]
    listed, other = web.site(), web.site()
    other["/"] = redirect(publish_home(listed))
    import_sites(robot, listed.url(), other.url())
    check(robot)
    assert found(robot, "outcome") == [("alive",), ("forbidden",)]


def test_a_killed_run_repeats_nothing_and_the_next_carries_on(robot, web):
    release = threading.Event()
    urls = [publish_home(web.site()) for _ in range(4)]
    stuck = web.sites[1]
    stuck["/"] = lambda visit: release.wait(60) and home()
    import_sites(robot, *urls)
    process = robot.start_crawl(spider="sites")
    wait_until(lambda: "/" in stuck.paths)
    process.kill()
    process.communicate()
    release.set()
    check(robot)

    for site in web.sites:
        assert site.paths.count("/") == 1 and site.paths.count("/favicon.ico") <= 1
    assert found(robot, "outcome")[1:] == [("unknown",), ("alive",), ("alive",)]
    assert stuck.url() in [place["url"] for place in robot.json("sites", "top")]
    robot.cli("audit")


def test_a_long_crawl_delay_spreads_one_check_over_several_runs(robot, site):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 3600"
    site["/"], site["/cs/"], site["/favicon.ico"] = redirect("/cs/"), home(), PNG
    import_sites(robot, site.url())
    for asked in range(1, 5):
        check(robot)
        assert site.paths == ["/robots.txt", "/", "/cs/", "/favicon.ico"][:asked]
        robot.sql("UPDATE hosts SET last_end = last_end - interval '1 hour'")
    assert found(robot, "final_url", "icon") == [(site.url("/cs/"), PNG)]


def test_the_ranking_drops_merges_and_moves(robot, web):
    steady, fading, rising, alias, banning, newcomer = (web.site() for _ in range(6))
    for site, title in (steady, "Steady"), (fading, "Fading"), (newcomer, "Newcomer"):
        publish_home(site, title=title)
    publish_home(rising, title="&lt;script&gt;Rising")
    alias["/"] = redirect(rising.url())
    banning["/robots.txt"] = "User-agent: *\nDisallow: /"
    steady["/favicon.ico"] = '<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>'
    import_sites(robot, *(site.url() for site in (steady, fading, banning, alias, rising)))
    check(robot)
    first = robot.json("sites", "top")
    assert [(place["movement"], place["new"]) for place in first] == [(None, False)] * 4

    robot.set_policy(site_retries=0)
    fading["/"] = Reply(status=500)
    order = (steady, fading, alias, newcomer, banning, rising)
    let_pass(robot, "7 days")
    import_sites(robot, *(site.url() for site in order))
    check(robot)
    top = robot.json("sites", "top")
    assert [(p["position"], p["url"], p["movement"], p["new"], p["merged"]) for p in top] == [
        (1, steady.url(), 0, False, []),
        (2, rising.url(), 2, False, [alias.url()]),
        (3, newcomer.url(), None, True, []),
        (4, banning.url(), -1, False, []),
    ]
    table = robot.cli("sites", "top", "-n", 2).stdout.splitlines()
    assert [line.split()[:2] for line in table[1:]] == [["1", "="], ["2", "+2"]]
    page = robot.cli("sites", "top", "--format", "html").stdout
    assert page.count('src="data:image/png;base64,') == page.count("src=") == 2
    assert "&lt;script&gt;Rising" in page and "<script" not in page and "svg" not in page


def test_sites_behind_one_consent_page_stay_apart(robot, web):
    gate, *papers = (web.site() for _ in range(3))
    for paper in papers:
        paper["/"] = redirect(gate.url(f"/consent?back={paper.url()}"))
        gate[f"/consent?back={paper.url()}"] = home("Your choices")
    import_sites(robot, *(paper.url() for paper in papers))
    check(robot)
    top = robot.json("sites", "top")
    assert [(p["final_url"], p["name"]) for p in top] == [
        (paper.url(), f"{paper.host}:{paper.port}") for paper in papers
    ]


def test_a_bad_list_leaves_the_old_one(robot, site):
    assert "no sites yet" in robot.crawl(spider="sites", code=1).stderr
    import_sites(robot, site.url())
    assert "names no site" in robot.cli("sites", "import", "-", stdin="rank,domain", code=1).stderr
    typo = "1,a.example\n2,b example"
    assert "line 2" in robot.cli("sites", "import", "-", stdin=typo, code=1).stderr
    assert [(s["url"], s["outcome"]) for s in robot.json("sites", "list")] == [(site.url(), None)]
    robot.cli("sites", "import", "-", "--skip-bad", stdin=typo)
    assert found(robot, "url") == [("https://a.example/",)]


def test_an_excluded_site_gets_no_request_and_leaves_the_ranking(robot, web):
    kept, before, after, leading = (web.site() for _ in range(4))
    leading["/"] = redirect(before.url())
    import_sites(robot, *map(publish_home, (kept, before, after)), leading.url())
    robot.cli("exclude", before.host)
    check(robot)
    robot.cli("exclude", after.host)

    assert before.paths == []
    assert found(robot, "outcome") == [("alive",), ("excluded",)] * 2
    assert [place["url"] for place in robot.json("sites", "top")] == [kept.url()]
    robot.cli("audit")
