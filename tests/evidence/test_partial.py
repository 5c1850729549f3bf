"""What makes a page partial or restricted, and what leaves it captured."""

import pytest

from tests.evidence.shown import PROSE, capture_all, svg
from tests.support.web import Reply

RECAPTCHA = "<div class=g-recaptcha></div><script src=/cdn-cgi/challenge-platform/api.js></script>"
PARTIAL = {
    "shop": (
        f"""{PROSE}<p id=p></p><script>(async () => {{ try {{
        await fetch("/graphql", {{method: "POST", body: '{{"query": "{{price}}"}}'}})
        }} catch {{ p.textContent = "This product is not available" }} }})()</script>""",
        "stopped",
    ),
    "old-shop": (
        f"""{PROSE}<script>const request = new XMLHttpRequest(); request.open("POST", "/price");
        request.send(); request.onload = () => document.body.append(request.response)</script>""",
        "stopped",
    ),
    "live": (f"{PROSE}<script>new WebSocket(`ws://${{location.host}}/prices`)</script>", "stopped"),
    "server-fault": (f"{PROSE}<script src=/500.js></script>", "stopped"),
    "banned-photo": (f"{PROSE}<img src=/no/photo.jpg width=400 height=300>", "stopped"),
    "no-script": ("<div id=root></div><script src=/404.js></script>", "blank"),
    "shell": ("<h1>Shop</h1><main></main><script>throw 1</script>", "blank"),
    "redirect": ("<script>location.replace('/elsewhere')</script>", "moved"),
    "refresh": (f"<meta http-equiv=refresh content='20; url=/elsewhere'>{PROSE}", "moved"),
    "by-wheel": (f"<div style='height: 100vh; overflow: clip'>{PROSE * 60}</div>", "cut"),
    "stuck": (f"{PROSE}<p>Loading reviews…", "waiting"),
    "stuck-in-czech": (f"{PROSE}<p>Načítání…", "waiting"),
}
RESTRICTED = {
    "captcha": f"<h1>Confirme que você é humano</h1>{RECAPTCHA}",
    "picture-captcha": """<nav>Shop</nav><form><p>Type the characters<img src=/0.svg alt="">
        <input name=captcha_code><button>Verify</button></form>""",
}
CAPTURED = {
    "analytics": f"""{PROSE}<script async src=/no/analytics.js></script><img src=/no/t.gif width=1>
        <script>navigator.sendBeacon("/hit", "1");
        fetch("/v", {{method: "POST", body: "1"}}).catch(() => {{}});
        fetch("/e", {{method: "POST", keepalive: true}}).then(answer => answer.ok);
        fetch("/g/collect?v=2", {{method: "POST"}}).then(answer => answer.ok);
        const log = new XMLHttpRequest(); log.open("POST", "/log"); log.send()</script>""",
    "broken-for-all": f"""{PROSE}<img src=/404.png alt=Logo><script src=/404.js></script>
        <script>fetch("/me").then(answer => answer.json())</script>""",
    "contact": f"<h1>Contact</h1><input type=email><textarea></textarea>{RECAPTCHA}I'm not a robot",
    "essay": f"<h1>Are you a robot?</h1>{PROSE}",
    "photo": "<img src=/0.svg>",
    "media": f"""{PROSE}<video preload=none src=/film.mp4></video><audio preload=none>
        <source src=/talk.ogg></audio><img src=/0.svg srcset="/0.svg 1x,/large,2.svg 2x">""",
}


@pytest.fixture(scope="module")
def taken(server, tmp_path_factory):
    pages = {name: page for name, (page, _) in PARTIAL.items()} | RESTRICTED | CAPTURED
    others = {
        "/robots.txt": "User-agent: *\nDisallow: /no/",
        "/500.js": Reply(status=500),
        "/me": Reply(status=401),
        "/0.svg": svg(0),
    }
    return capture_all(server, tmp_path_factory.mktemp("partial"), pages, others)


@pytest.mark.parametrize("name", PARTIAL)
def test_a_page_that_may_lack_content_says_why(taken, name):
    page = taken[0][name]
    assert page.outcome == "partial" and PARTIAL[name][1] in page.warnings
    assert "screenshot.png" in page.files


def test_a_warning_names_its_address_and_nothing_was_sent_there(taken):
    shown, site = taken
    assert shown["shop"].warnings == {"stopped": site.url("/graphql")}
    assert shown["redirect"].warnings["moved"] == site.url("/elsewhere")
    assert {visit.method for visit in site.visits} == {"GET"} and "/elsewhere" not in site.paths


@pytest.mark.parametrize("name", RESTRICTED)
def test_a_page_that_is_only_a_captcha_is_restricted(taken, name):
    page = taken[0][name]
    assert page.outcome == "restricted" and "screenshot.png" in page.files


@pytest.mark.parametrize("name", CAPTURED)
def test_an_ordinary_page_stays_captured(taken, name):
    assert (taken[0][name].outcome, taken[0][name].warnings) == ("captured", {})


def test_media_that_the_browser_did_not_ask_for_are_listed(taken):
    shown, site = taken
    unasked = map(site.url, ("/film.mp4", "/talk.ogg", "/large,2.svg"))
    assert shown["media"].omissions == dict.fromkeys(unasked, "unrequested")
