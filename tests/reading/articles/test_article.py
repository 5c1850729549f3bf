import pytest

from aubebot.reading.articles.article import read_article
from aubebot.reading.page import parse_page
from tests.support.content import PARAGRAPHS

TEXT = "\n\n".join(PARAGRAPHS)


def tagged(paragraphs, form="<p>{}</p>"):
    return "".join(map(form.format, paragraphs))


def read(body, start="<html><title>A crane that saves power | Gazette</title><body>"):
    return read_article(parse_page((start + body).encode(), "text/html; charset=utf-8"))


@pytest.mark.parametrize(
    "clutter",
    [
        '<p>Lire aussi : <a href="/b">Le nouveau quai ouvrira au printemps prochain</a></p>',
        '<h3>More on this</h3><ul><li><a href="/b">The quay opens in spring</a></li></ul>',
        '<div><h4><a href="/b">The quay opens in spring</a></h4><p>It took two years.</p></div>',
        "<figure><img src=a><figcaption>The crane at dawn, from the sea.</figcaption></figure>",
        '<div class="shareButtons">Send this report to a friend who likes harbours</div>',
        "<div>Advertisement</div>",
        '<p style="display: none">Words that no reader of this page is ever shown at all.</p>',
    ],
)
def test_what_interrupts_an_article_is_left_out(clutter):
    text = tagged(PARAGRAPHS[:3]) + clutter + tagged(PARAGRAPHS[3:])
    assert read(f"<article>{text}</article>").text == TEXT


def test_title_byline_menus_comments_and_promotion_are_left_out():
    comment = (
        '<li class="comment"><p>Reader {} thinks that cranes were far better in the past.</li>'
    )
    page = f"""<nav><a href="/">Home</a></nav>
        <article><h1>A crane that saves power</h1><div>2 March 2026</div>{tagged(PARAGRAPHS)}
        <p>Sign up for our newsletter and never miss a report from the harbour again.</p>
        <p>© 2026 Harbour Gazette</p></article>
        <section id="comments"><ol>{tagged(range(40), comment)}</ol></section>"""
    assert read(page).text == TEXT


@pytest.mark.parametrize(
    "page",
    [
        f"<div>{tagged(PARAGRAPHS, '{}<br><br>')}</div>",
        f"<div>{tagged(PARAGRAPHS, '<div>{}</div>')}</div>",
        f"<table><tr><td>{tagged(PARAGRAPHS, '{}<br>')}</td></tr></table>",
        f'<form><div class="sidebar-layout">{tagged(PARAGRAPHS)}</div></form>',
        f'<article class="comment">{tagged(PARAGRAPHS)}</article>',
        f'<article>{tagged(PARAGRAPHS[:2])}<div class="fold">{tagged(PARAGRAPHS[2:])}</div>',
        f'<main><div><div class="article-body">{tagged(PARAGRAPHS[:4])}</div></div>'
        f'<div><div class="article-body">{tagged(PARAGRAPHS[4:])}</div></div></main>',
    ],
    ids=["breaks", "divs", "table", "wrappers", "opinion", "folded", "split"],
)
def test_paragraphs_are_kept_whatever_the_layout(page):
    assert read(page).text == TEXT


def test_subheadings_lists_quotations_and_tables_belong_to_the_text():
    middle = """<h2>Figures</h2><ul><li>Quiet</li><li>Cheap</li></ul>
        <blockquote><p>It <em>works</em>, says <a href="/port">the port</a>.</p></blockquote>
        <table><tr><th>Year</th><td>2026</td></tr></table>"""
    page = f"<article>{tagged(PARAGRAPHS[:3])}{middle}{tagged(PARAGRAPHS[3:])}</article>"
    expected = ["Figures", "Quiet", "Cheap", "It works, says the port.", "Year | 2026"]
    assert read(page).text.split("\n\n") == [*PARAGRAPHS[:3], *expected, *PARAGRAPHS[3:]]


def test_a_last_paragraph_may_report_on_a_newsletter():
    last = "The port says that four thousand people subscribe to its newsletter about the crane."
    assert read(f"<article>{tagged([*PARAGRAPHS, last])}</article>").text.endswith(last)


def test_a_page_without_body_tags():
    assert read(f"<article>{tagged(PARAGRAPHS)}</article>", start="<title>A</title>").text == TEXT


def test_a_page_that_scripts_draw_has_no_text_unless_it_declares_one():
    shell = (
        '<div id="app"></div><noscript>You need to enable JavaScript to run this app.</noscript>'
    )
    assert read(shell).text == ""
    declared = f'{{"@type": "NewsArticle", "articleBody": "{" ".join(PARAGRAPHS)}"}}'
    text = read(f'{shell}<script type="application/ld+json">{declared}</script>').text
    assert text == " ".join(PARAGRAPHS)


def test_a_very_long_article_is_whole():
    paragraphs = [f"{PARAGRAPHS[0]} Reading {number}." for number in range(2000)]
    assert read(f"<nav>Home</nav><div>{tagged(paragraphs)}</div>").text.split("\n\n") == paragraphs


@pytest.mark.parametrize(
    ("start", "language"),
    [
        ('<html lang="pt-BR">', "pt"),
        ('<html><meta property="og:locale" content="fr_FR">', "fr"),
        ('<html lang="">', "en"),
    ],
)
def test_the_language_is_declared_or_else_detected(start, language):
    assert read(tagged(PARAGRAPHS), start).language == language
