"""Under `on_refusal = "close"`, a site that says no stays ranked and is left alone."""

from tests.sites.checking import breaches, check, check_after, found, let_pass, top
from tests.sites.publishing import import_sites, publish_home
from tests.support.web import Reply, redirect

WEEK = "7 days"
CHALLENGE = Reply(status=200, headers={"cf-mitigated": "challenge"})


def test_a_site_that_refused_is_left_alone_until_it_is_reopened(robot, web):
    cases = [("/", Reply(status=status)) for status in (403, 429, 451)]
    cases += [("/", CHALLENGE), ("/robots.txt", CHALLENGE)]
    for path, reply in cases:
        publish_home(site := web.site())
        site[path] = reply
    urls = [site.url() for site in web.sites]
    import_sites(robot, *urls)
    check(robot)
    web.forget()
    import_sites(robot, urls[1])  # leaving the list and coming back reopens nothing
    import_sites(robot, *urls)
    check_after(robot, WEEK, WEEK)
    assert web.visits == []
    assert top(robot, "url", "alive", "outcome") == [(url, None, "refused") for url in urls]
    assert all(site["closed"] for site in robot.json("sites", "list"))

    first, second = web.sites[:2]
    publish_home(first)
    for site in first, second:
        robot.cli("sites", "reopen", site.url())
    assert "is not closed" in robot.cli("sites", "reopen", first.url(), code=1).stderr
    check_after(robot, WEEK, WEEK)
    assert [site.paths.count("/") for site in web.sites] == [2, 1, 0, 0, 0]
    assert breaches(robot) == []


def test_no_other_address_leads_the_robot_to_a_closed_site(robot, web):
    closed, alias, late, neighbour = (web.site() for _ in range(4))
    closed["/"], alias["/"] = Reply(status=403), redirect(closed.url())
    late["/"] = redirect(closed.url("/cs/"))
    publish_home(neighbour, head=f'<link rel="icon" href="{closed.url("/i.png")}">')
    import_sites(robot, closed.url(), closed.url("/en/"), alias.url())
    check(robot)
    import_sites(robot, alias.url(), late.url(), neighbour.url())
    check_after(robot, WEEK)
    assert closed.paths == ["/robots.txt", "/"]
    assert found(robot, "outcome") == [("refused",), ("refused",), ("alive",)]

    publish_home(closed)
    robot.cli("sites", "reopen", alias.url())
    check(robot)
    assert found(robot, "outcome")[0] == ("alive",)


def test_a_refused_icon_closes_that_icon_alone(robot, site):
    import_sites(robot, publish_home(site))
    site["/favicon.ico"] = Reply(status=403)
    check(robot)
    check_after(robot, WEEK)
    assert (site.paths.count("/"), site.paths.count("/favicon.ico")) == (2, 1)
    assert found(robot, "alive") == [(True,)]
    assert breaches(robot) == []


def test_another_policy_asks_again_until_it_too_closes(robot, site):
    robot.set_policy(on_refusal="back-off")
    site["/"] = Reply(status=403)
    import_sites(robot, site.url())
    check(robot)
    check_after(robot, "1 day", "6 days")
    robot.set_policy(on_refusal="close")
    check_after(robot, WEEK)
    assert site.paths.count("/") == 2
    assert breaches(robot) == []


def test_the_audit_sees_a_refused_site_that_was_asked_again(robot, site):
    site["/"] = Reply(status=403)
    import_sites(robot, site.url())
    check(robot)
    robot.cli("sites", "reopen", site.url())
    publish_home(site)
    check_after(robot, WEEK)
    assert breaches(robot) == []

    again = [("refusal", site.url(path)) for path in ("/robots.txt", "/", "/favicon.ico")]
    robot.sql("UPDATE site_closures SET lifted_at = NULL")
    assert breaches(robot) == again
    robot.cli("audit", code=1)  # also when the refusal is older than the span
    robot.sql("DELETE FROM site_closures")
    assert breaches(robot) == again


def test_a_restore_reopens_nothing(robot, site):
    import_sites(robot, publish_home(site))
    check(robot)
    let_pass(robot, WEEK)
    robot.cli("db", "backup", "before.backup")
    site["/"] = Reply(status=403)
    check(robot)
    robot.db.close()
    robot.cli("db", "restore", "before.backup", "--replace")
    check_after(robot, WEEK)
    assert site.paths.count("/") == 2
