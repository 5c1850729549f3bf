import numpy as np
import pytest

from aubebot.reading.articles import choice
from aubebot.reading.page import UnreadablePage
from tests.reading.articles.test_article import HEADLINE, TEXT, read, tagged
from tests.support.content import PARAGRAPHS

TITLE = "A crane that saves power"
TEASERS = tagged(
    PARAGRAPHS, '<div><h2><a href="/b">The quay opens in spring</a></h2><p>{}</p></div>'
)
SWAHILI = "<p>Ukurasa unaoutafuta haupo tena, tafadhali rudi kwenye ukurasa wa mwanzo.</p>"


def refusal(body, start="<title>Gazette</title>", end="/2026/crane"):
    addresses = {"link": "http://a.example/2026/crane", "final_url": f"http://a.example{end}"}
    with pytest.raises(UnreadablePage) as refused:
        read(body, start, title=TITLE, **addresses)
    return str(refused.value)


@pytest.mark.parametrize(
    "heading",
    [
        "Sorry, we couldn’t find that page",
        "This article has been removed",
        "Cet article a été supprimé",
        "Pagina niet gevonden",
        "Страница не найдена",
        "お探しのページは見つかりませんでした",
        "Hiba 404",
    ],
)
def test_a_heading_that_says_not_found(heading):
    assert "not found" in refusal(f"<h1>{heading}</h1>{SWAHILI}")
    assert "not found" in refusal(f"<h2>{heading}</h2>{SWAHILI}")
    assert refusal(f"<h1>{heading}</h1>{TEASERS}")


@pytest.mark.parametrize(
    ("notice", "reason"),
    [
        ("Sorry, this article is no longer available. Please visit our front page.", "not found"),
        ("La page que vous cherchez n'existe pas, ou bien elle a été déplacée.", "not found"),
        ("Omlouváme se, ale požadovaná stránka nebyla nalezena. Zkuste hledat.", "not found"),
        ("This article has moved to a new address. Please update your bookmarks.", "redirects"),
        ("Vous allez être redirigé vers la nouvelle page dans quelques secondes.", "redirects"),
        ("Sie werden in wenigen Sekunden weitergeleitet. Danke für Ihre Geduld.", "redirects"),
    ],
)
def test_a_notice_even_under_the_headline(notice, reason):
    assert reason in refusal(f"{HEADLINE}<p>{notice}</p>")


@pytest.mark.parametrize(
    "case",
    [
        {"start": '<body class="error404">'},
        {"start": '<link rel="canonical" href="/404">'},
        {"start": '<meta name="prerender-status-code" content="404">'},
        {"start": '<script>location.replace("/b")</script>'},
        {"start": "<title>Under maintenance</title>"},
        {"start": '<input type="password">', "end": "/login?next=crane"},
        {"end": "/error/not-found?from=crane"},
    ],
)
def test_the_code_tells_in_any_language(case):
    assert "no article text" not in refusal(SWAHILI, **case)


@pytest.mark.parametrize("end", ["/actualites/", "/search?q=crane", "/2026/crane"])
def test_a_list_of_teasers_at_any_address(end):
    assert "front page or a list" in refusal(TEASERS, end=end)


def test_a_front_page_that_still_links_to_the_article():
    assert "front page" in refusal(f'<h1><a href="/c">{TITLE}</a></h1>{TEASERS}', end="/")


def test_a_footer_is_not_the_text_of_an_empty_page():
    assert "no article text" in refusal(f"<div id=app></div><footer>{tagged(PARAGRAPHS[:2])}")


@pytest.mark.parametrize(
    "brief",
    [
        "The sailor who fell overboard on Monday could not be found, the coastguard said.",
        "The line will be redirected through the old town from Monday, the council said.",
        "The library has moved to a new address in the old mill, and opens on Monday.",
    ],
)
def test_a_brief_may_sound_like_a_notice(brief):
    assert read(f"<p>{brief}</p>", "<title>Bus 404 gets a new route</title>").text == brief


def test_an_article_may_carry_a_script_that_redirects():
    assert read(tagged(PARAGRAPHS), '<script>location.replace("/b")</script>').text == TEXT


def test_a_round_up_of_links_under_an_edited_headline_is_an_article():
    assert PARAGRAPHS[3] in read(f"<h1>This week</h1>{TEASERS}", title=TITLE).text


def test_an_article_of_one_long_paragraph_is_no_list_for_the_teasers_under_it(monkeypatch):
    monkeypatch.setattr(choice, "chances_of", lambda page: np.ones(len(page.words)))
    text = " ".join(PARAGRAPHS)
    assert read(f"<p>{text}</p>{TEASERS}", "<title>Gazette</title>", title=TITLE).text.startswith(
        text
    )
