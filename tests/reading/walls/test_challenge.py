import pytest

from aubebot.reading.walls.challenge import challenge_signal
from tests.support.content import article, entry, feed

MARKERS = [
    "_cf_chl_opt",
    "captcha-delivery.com",
    "sec-if-cpt-container",
    "Incapsula incident ID",
    "anubis_challenge",
    "px-captcha",
]
NOTICE = "<p>We and our partners use cookies to measure the audience and to personalise ads.</p>"
BANNER = f'<div class="banner">{NOTICE}<form><button>Accept all</button></form></div>'


def signal(body="", status=200, url="https://gazette.example/articles/1", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return challenge_signal(url, status, headers, body.encode())


def test_a_header_is_enough():
    assert signal(cf_mitigated="challenge") == "a challenge (cf-mitigated)"
    assert signal(status=202, x_amzn_waf_action="challenge")
    assert signal(status=405, x_amzn_waf_action="captcha")
    assert not signal(server="cloudflare", cf_ray="1")


@pytest.mark.parametrize("status", [200, 403, 404, 503])
@pytest.mark.parametrize(
    "body",
    [
        "<script>window._cf_chl_opt = {};</script><p>Enable JavaScript and cookies to continue</p>",
        '<script src="https://ct.captcha-delivery.com/c.js"></script>',
        '<div id="sec-if-cpt-container"></div>' + "<p>Please wait while we check.</p>" * 90,
        "<iframe>Request unsuccessful. Incapsula incident ID: 1-2</iframe>",
        '<script id="anubis_challenge" type="application/json">{}</script>' + "<p>Why?</p>" * 90,
        '<div id="px-captcha"></div>',
        "<title>Just a moment...</title>",
    ],
)
def test_a_challenge_page_whatever_its_status(body, status):
    assert "a challenge" in signal(f"<!doctype html><html>{body}", status)


@pytest.mark.parametrize("marker", MARKERS)
def test_talking_about_a_marker_is_no_challenge(marker):
    assert not signal(article(f"<code>{marker}</code>", f'<meta name="a" content="{marker}">'))
    assert not signal(f"<article><p>Look for {marker}.</p></article>")
    assert not signal(feed([entry(1, text=marker)]).body)
    assert not signal(f'{{"items": [{{"content_html": "<script>{marker}</script>"}}]}}')
    assert not signal(f"User-agent: *\nDisallow: /{marker}", content_type="text/html")
    assert not signal(f'load("{marker}");', content_type="text/javascript")


def test_the_scripts_of_ordinary_pages_are_no_challenge():
    paths = ["/cdn-cgi/challenge-platform/main.js", "/_Incapsula_Resource", "/recaptcha/api.js"]
    scripts = "".join(f'<script src="{path}"></script>' for path in paths)
    assert not signal(f"<html>{scripts}<noscript>Please enable JavaScript</noscript>")


@pytest.mark.parametrize(
    "body",
    [
        f"<title>Before you continue</title>{BANNER}",
        f"<title>Harbour Gazette</title><h1>Welcome</h1>{BANNER}",
        "<title>Gazette</title><h1>Avant de continuer</h1><p>Nous utilisons des cookies.</p>"
        '<a href="/ok">Accepter et continuer</a>',
        "<title>Cookies zustimmen</title><p>Wir nutzen Cookies und Tracking für Werbung.</p>"
        '<script src="/buttons.js"></script>',
    ],
)
def test_a_consent_wall(body):
    assert signal(f"<html>{body}") == "a consent wall"


def test_a_banner_is_no_wall():
    assert not signal(article().replace("<nav>", BANNER + "<nav>"))
    assert not signal(article().replace("Report", "Cookie consent is broken") + BANNER)
    assert not signal(f"<h1>Not found</h1>{BANNER}", status=404)
    shell = f'<div id="app"></div><script src="/app.js"></script>{NOTICE}<button>Accept</button>'
    assert not signal(shell)


@pytest.mark.parametrize(
    ("location", "is_wall"),
    [
        ("https://consent.gazette.example/?continue=1", True),
        ("/consent/tcf/articles/1", True),
        ("/cookiewall", True),
        ("/v2/collectConsent?done=https%3A%2F%2Fgazette.example", True),
        ("/service/zustimmung/auswahl.html?from=%2Farticles%2F1", True),
        ("/.well-known/sgcaptcha/?r=%2F", True),
        ("/2026/consent-in-medicine", False),
        ("/tag/consent/", False),
        ("/recipes/cookies/", False),
        ("https://consent.example/articles/1", False),
        ("/articles/1?consent=1", False),
        ("http://[broken", False),
    ],
)
def test_a_redirect_is_judged_by_its_address(location, is_wall):
    assert bool(signal(status=302, location=location)) == is_wall


def test_a_page_about_consent_may_move():
    assert not signal(status=301, url="http://gazette.example/consent", location="/consent/")
