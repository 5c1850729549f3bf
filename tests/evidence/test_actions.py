"""Following links never does something on the site."""

import pytest

from aubebot.evidence import links
from tests.evidence.package import Package
from tests.support.web import redirect

ACCOUNT = """<h1>Account</h1><a href=/orders/7>7</a> <a href=/orders/8>8</a> <a href=/help>Help</a>
<a href=/logout>Out</a> <a href=/orders/7/undo>Undo</a> <a href=/orders/7/undo#x data-method=post>
Undo</a> <a href="/?add-to-cart=5">Buy</a> <a href=/vote rel="ugc NoFollow">Vote</a>
<link rel=prefetch href=/prefetched>"""
LOGIN = '[credentials]\nholder = "H"\ndeclaration = "Mine."\nusername = "h"\npassword = "secret"'


def follow(robot, site, lines, more=""):
    """What the site was asked for, besides the start page, and why each other link was skipped."""
    site["/"], site["/orders/8"] = ACCOUNT + more, redirect("/orders/8/undo")
    site["/orders/7"] = site["/help"] = site["/orders/8/undo"] = "<p>Text"
    job = f'urls = ["{site.url()}"]\nout = "out.wacz"\ndepth = 1\nmax_pages = 20\n{lines}'
    (robot.folder / "job.toml").write_text(job)
    robot.cli("capture", "job.toml", code=None)
    skipped = Package(robot.folder / "out.wacz").pages[0]["skipped_links"]
    return site.paths[2:], {s["url"].removeprefix(site.url("")): s["cause"] for s in skipped}


def test_with_a_login_no_link_is_followed(robot, site):
    asked, skipped = follow(robot, site, LOGIN, "<img src=/account/logout.php>")
    assert asked == [] and list(skipped.values()) == ["unlisted"] * 7


def test_with_a_login_only_what_a_pattern_matches_is_opened(robot, site):
    asked, skipped = follow(robot, site, f'follow = ["/orders/*"]\n{LOGIN}')
    assert asked == ["/orders/7", "/orders/8"] and len(skipped) == 5


def test_without_a_login_actions_and_nofollow_are_skipped(robot, site):
    asked, skipped = follow(robot, site, "")
    assert asked == ["/orders/7", "/orders/8", "/orders/8/undo", "/help"]
    actions = dict.fromkeys(("/logout", "/orders/7/undo", "/?add-to-cart=5"), "action")
    assert skipped == actions | {"/vote": "nofollow"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/users/sign_out", "action"),
        ("/wp-login.php?action=logout", "action"),
        ("/cart/add/5", "action"),
        ("/conta/sair/", "action"),
        ("/cart?item=5&_wpnonce=ab", "action"),
        ("/cancellation-policy", None),
        ("/search?q=delete", None),
        ("/icons/delete.svg", None),
    ],
)
def test_an_address_may_name_an_action(path, cause):
    assert links.objection(f"https://example.org{path}", None, (), False) == cause


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("/orders/*", "/orders/7?pay=1", False),
        ("/orders/**", "/orders/2026/7", True),
        ("/orders?page=*", "/orders?page=2", True),
        ("/orders?page=*", "/orders?page=2&pay=1", False),
        ("https://example.org/ação/*", "/a%C3%A7%C3%A3o/7", True),
    ],
)
def test_a_pattern_matches_no_more_than_it_says(pattern, path, matches):
    assert links.matches(pattern, f"https://example.org{path}") == matches
