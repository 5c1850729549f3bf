"""A site is dropped only when a visitor could not open it, day after day."""

import ssl

import trustme

from tests.sites.checking import breaches, check, check_after, found, let_pass, top
from tests.sites.publishing import PNG, home, import_sites, publish_home
from tests.support.names import named
from tests.support.web import Reply, redirect

DAY = "1 day"


def test_a_server_that_answers_keeps_its_place_however_long_it_lasts(robot, web, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    robot.env["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")
    cookie, signed_in, picky, no_robots, sign_in = (web.site() for _ in range(5))
    no_chain = web.site(tls=tls)
    leaf = authority.create_child_ca().issue_cert(no_chain.host)
    pems = leaf.private_key_pem.bytes() + leaf.cert_chain_pems[0].bytes()
    (tmp_path / "site.pem").write_bytes(pems)
    tls.load_cert_chain(tmp_path / "site.pem")
    cookie["/"] = Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})
    signed_in["/"], sign_in["/"] = redirect(sign_in.url()), redirect(signed_in.url())
    picky["/"], no_robots["/robots.txt"] = Reply(status=406), Reply(status=500)
    urls = [site.url() for site in (cookie, signed_in, picky, no_robots, no_chain)]
    import_sites(robot, *urls)
    check(robot)
    check_after(robot, DAY, DAY, DAY)

    assert top(robot, "final_url", "alive", "outcome") == [(u, None, "unverified") for u in urls]
    causes = ("loop", "loop", "406", "robots.txt", "intermediate certificate")
    for (reason,), cause in zip(found(robot, "reason"), causes, strict=True):
        assert cause in reason
    assert not any("cookie" in visit.headers for visit in web.visits)
    assert [site.paths.count("/") for site in (cookie, picky, no_robots)] == [3, 3, 0]
    assert no_robots.paths == ["/robots.txt"] * 3
    assert breaches(robot) == []


def test_one_bad_day_moves_nobody(robot, web):
    first, second, alias, third = (web.site() for _ in range(4))
    urls = [publish_home(site) for site in (first, second, third)]
    alias["/"] = redirect(second.url())
    import_sites(robot, *urls[:2], alias.url(), urls[2])
    check(robot)
    first["/"], first["/repairs"] = redirect("/repairs"), Reply(status=503)
    alias["/"] = Reply(status=503)
    check_after(robot, "7 days")
    assert top(robot, "url", "movement", "new") == [(url, 0, False) for url in urls]
    assert top(robot, "alive", "name")[0] == (None, "Harbour Gazette")

    first["/"], alias["/"] = home("Quay Courier"), redirect(second.url())
    web.forget()
    check_after(robot, "23 hours")
    assert web.visits == []
    check_after(robot, "1 hour", DAY)
    assert [site.paths.count("/") for site in (first, second, alias, third)] == [1, 0, 1, 0]
    assert found(robot, "alive") == [(True,)] * 4
    assert top(robot, "url", "movement", "new") == [(url, 0, False) for url in urls]
    assert breaches(robot) == []


def test_a_site_that_keeps_failing_is_dropped_and_can_come_back(robot, web):
    silent, missing, steady = (web.site() for _ in range(3))
    urls = [publish_home(site) for site in (silent, missing, steady)]
    silent["/robots.txt"], missing["/"] = Reply(raw=b""), Reply(status=404)
    import_sites(robot, *urls)
    check(robot)
    check_after(robot, DAY)
    assert top(robot, "outcome") == [("failing",), ("failing",), ("alive",)]
    assert "Failing" in robot.cli("sites", "top").stderr

    check_after(robot, DAY, DAY, "3 days")
    assert found(robot, "alive", "outcome") == [(False, "dead"), (None, "broken"), (True, "alive")]
    assert top(robot, "url") == [(steady.url(),)]
    assert [entry["url"] for entry in robot.json("sites", "held")] == urls[:2]
    assert (len(silent.paths), missing.paths.count("/")) == (3, 3)

    del silent.routes["/robots.txt"]
    check_after(robot, DAY)
    assert top(robot, "url") == [(silent.url(),), (steady.url(),)]
    assert missing.paths.count("/") == 4
    assert breaches(robot) == []


def test_a_server_that_no_visitor_can_use_is_dropped_but_not_dead(robot, web):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    hanging_up, overloaded, misnamed = web.site(), web.site(), web.site(tls=tls)
    authority = trustme.CA()
    authority.issue_cert("other.test").configure_cert(tls)
    authority.cert_pem.write_to_path(robot.folder / "authority.pem")
    robot.env["SSL_CERT_FILE"] = str(robot.folder / "authority.pem")
    hanging_up["/"], overloaded["/"] = Reply(raw=b""), Reply(status=503)
    robot.set_policy(site_retries=0)
    import_sites(robot, *(site.url() for site in web.sites))
    check(robot)
    assert found(robot, "alive", "outcome") == [(None, "broken")] * 3
    robot.cli("sites", "keep", misnamed.url())
    assert top(robot, "url") == [(misnamed.url(),)]


def test_an_icon_that_fails_stays_until_the_site_is_another(robot, site):
    import_sites(robot, publish_home(site))
    check(robot)
    site["/favicon.ico"] = Reply(status=503)
    check_after(robot, "7 days", DAY)
    assert found(robot, "icon") == [(PNG,)] and site.paths.count("/favicon.ico") == 2
    site["/"] = home("Quay Courier")
    check_after(robot, "6 days")
    assert found(robot, "icon") == [(None,)]


def test_an_address_has_its_tries_once_however_many_sites_lead_to_it(robot, web):
    target, late = web.site(), web.site()
    target["/"], late["/"] = Reply(status=500), redirect(target.url())
    import_sites(robot, target.url())
    check(robot)
    check_after(robot, DAY, DAY)
    import_sites(robot, target.url(), late.url())
    check(robot)
    check_after(robot, DAY, DAY)
    assert target.paths.count("/") == 3
    assert breaches(robot) == []


def test_the_audit_knows_the_limit_of_retries(robot, web):
    failing, working = web.site(), web.site()
    failing["/"], working["/"] = Reply(status=500), Reply(status=500)
    import_sites(robot, failing.url(), working.url())
    check(robot)
    check_after(robot, DAY)
    publish_home(working)
    check_after(robot, DAY)
    assert breaches(robot) == []

    both = [("interval", failing.url()), ("interval", working.url())]
    robot.sql("""UPDATE policies SET policy = policy || '{"site_retries": 1}'""")
    assert sorted(breaches(robot)) == both
    sooner = '{"site_retries": 2, "site_interval_seconds": 700000}'
    robot.sql("UPDATE policies SET policy = policy || %s::jsonb", sooner)
    assert sorted(breaches(robot)) == sorted(both * 2)
    robot.sql("""UPDATE policies SET policy = policy || '{"site_interval_seconds": 604800}'""")
    robot.sql("UPDATE requests SET status = 200 WHERE url = %s", working.url())
    assert breaches(robot) == [both[1]] * 2


def test_our_own_resolver_being_down_counts_against_nobody(robot, web):
    names = [f"{name}.test" for name in "abcd"]
    sites = named(robot, web, *names)
    known = robot.env["TEST_HOST_NAMES"]
    urls = [publish_home(site) for site in sites]
    import_sites(robot, *urls)
    robot.resolve({})
    assert "We are offline" in check(robot).stderr
    assert found(robot, "outcome") == [(None,)] * 4
    robot.env["TEST_HOST_NAMES"] = known
    check(robot)

    robot.resolve({})
    check_after(robot, "7 days", DAY, DAY)
    assert top(robot, "url", "alive") == [(url, True) for url in urls]
    assert robot.column("SELECT ending FROM runs ORDER BY id")[-1] == "offline"
    web.forget()
    robot.env["TEST_HOST_NAMES"] = known
    check(robot)
    assert [site.paths.count("/") for site in sites] == [1] * 4
    assert breaches(robot) == []


def test_names_that_are_gone_are_told_from_a_resolver_that_is(robot, web):
    """The later tries are alone in their runs, where no other site's answer can show which."""
    sites = named(robot, web, "a.test", "b.test", "c.test", "d.test")
    import_sites(robot, *map(publish_home, sites))
    check(robot)
    only_one = {"a.test": sites[0].host}
    robot.resolve(only_one)
    check_after(robot, "7 days", DAY)

    robot.resolve({})
    let_pass(robot, DAY)
    assert "We are offline" in check(robot).stderr
    assert found(robot, "outcome") == [("alive",), *[("failing",)] * 3]
    robot.resolve(only_one)
    check(robot)
    assert found(robot, "alive") == [(True,), *[(False,)] * 3]
    assert sites[0].paths.count("/") == 2
