import html
import json
from pathlib import Path

import numpy as np
import pytest
from lxml.html import Element

from aubebot.reading.articles import choice
from aubebot.reading.articles.article import read_article
from aubebot.reading.articles.hints import words_of
from aubebot.reading.page import UnreadablePage, parse_page
from tests.support.content import PARAGRAPHS

TEXT = "\n\n".join(PARAGRAPHS)


def tagged(paragraphs, form="<p>{}</p>"):
    return "".join(map(form.format, paragraphs))


def read(body, start="<html><title>A crane that saves power | Gazette</title><body>", **feed):
    return read_article(parse_page((start + body).encode(), "text/html; charset=utf-8"), **feed)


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
    with pytest.raises(UnreadablePage, match="no article text"):
        read(shell)
    declared = f'{{"@type": "NewsArticle", "articleBody": "{" ".join(PARAGRAPHS)}"}}'
    text = read(f'{shell}<script type="application/ld+json">{declared}</script>').text
    assert text == " ".join(PARAGRAPHS)


def as_data(kind, key):
    data = json.dumps({"@type": kind, key: " ".join(PARAGRAPHS)})
    return f'<script type="application/ld+json">{data}</script>'


FORUM = {"topic_7": json.dumps({"post_stream": {"posts": [{"cooked": tagged(PARAGRAPHS)}]}})}


@pytest.mark.parametrize(
    "data",
    [
        as_data("NewsArticle", "articleBody"),
        as_data("Review", "reviewBody"),
        as_data("VideoObject", "description"),
        f'<div id="data-preloaded" data-preloaded="{html.escape(json.dumps(FORUM))}"></div>',
    ],
    ids=["article", "review", "video", "forum"],
)
def test_a_bare_frame_gives_the_data_that_its_script_would_draw(data):
    assert read(f"<main><h1>A crane that saves power</h1></main>{data}").text == " ".join(
        PARAGRAPHS
    )


@pytest.mark.parametrize(
    "opening",
    [PARAGRAPHS[0], "The harbour has a crane that gives back power as it works."],
    ids=["start", "standfirst"],
)
def test_a_text_that_the_page_cuts_short_is_not_completed_from_its_data(opening):
    page = f"<main>{tagged([opening])}</main>{as_data('NewsArticle', 'articleBody')}"
    assert read(page).text == opening


@pytest.mark.parametrize("shown", [1, 2, 4])
@pytest.mark.parametrize("fold", ["hidden", 'hidden="until-found"', 'style="display: none"'])
def test_paragraphs_that_are_folded_away_are_kept(fold, shown):
    rest = f"<button>Read more</button><div {fold}>{tagged(PARAGRAPHS[shown:])}</div>"
    assert read(f"<article>{HEADLINE}{tagged(PARAGRAPHS[:shown])}{rest}</article>").text == TEXT


def test_the_second_opinion_stands_where_the_model_finds_nothing(monkeypatch):
    monkeypatch.setattr(choice, "chances_of", lambda page: np.zeros(len(page.words)))
    offer = f'<div class="cta"><p>{STANDFIRST}</p></div>'
    assert read(f"<article>{HEADLINE}{tagged(PARAGRAPHS)}{offer}</article>").text == TEXT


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


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).with_name("page_cases").glob("*.json")), ids=lambda f: f.stem
)
def test_a_reported_page(file):
    case = json.loads(file.read_text())
    try:
        status, text = "page", read(file.with_suffix(".html").read_text(), start="").text
    except UnreadablePage:
        status, text = "failed", ""
    assert status == case["text_status"]
    assert not [part for part in case["must"] if part not in text]
    assert not [part for part in case["must_not"] if part in text]


HEADLINE = "<h1>A crane that saves power</h1>"
STANDFIRST = "The harbour has a new crane, which gives back power each time that it lowers a load."


@pytest.mark.parametrize("name", ["has comments-open", "share-area", "gallery", "wp-caption"])
@pytest.mark.parametrize(
    "form", ['<div class="{}">{}</div>', '<div class="{}"><div>{}</div></div>']
)
@pytest.mark.parametrize("per_box", [1, 3, 99])
def test_a_wrapper_may_have_any_name(name, form, per_box):
    parts = [PARAGRAPHS[n : n + per_box] for n in range(0, len(PARAGRAPHS), per_box)]
    boxes = "".join(form.format(name, tagged(part)) for part in parts)
    assert read(f"<main>{HEADLINE}<p>{STANDFIRST}</p>{boxes}</main>").text.endswith(TEXT)


@pytest.mark.parametrize("opening", [1, 2, 4])
@pytest.mark.parametrize("outer", ["main", "article", "div"])
@pytest.mark.parametrize("first", ["header", 'div class="intro"', "section", 'div class="x1"'])
def test_an_opening_in_a_box_of_its_own(opening, outer, first):
    start = f"<{first}><div>{tagged(PARAGRAPHS[:opening])}</div></{first.split()[0]}>"
    rest = [*PARAGRAPHS[opening:], *(f"Later: {text}" for text in PARAGRAPHS)]
    page = f'<{outer}>{HEADLINE}{start}<div><div class="article-body">{tagged(rest)}</div></div>'
    assert read(page).text.split("\n\n") == [*PARAGRAPHS[:opening], *rest]


@pytest.mark.parametrize("place", [0, 3, len(PARAGRAPHS)])
@pytest.mark.parametrize("form", ['<a href="/r">{}.</a>', '<a href="/r">{}</a>.'])
def test_a_sentence_may_be_one_link(place, form):
    sentence = "The port published its full report on the trial on Monday"
    text = tagged([*PARAGRAPHS[:place], form.format(sentence), *PARAGRAPHS[place:]])
    assert sentence in read(f"<article>{HEADLINE}{text}</article>").text


@pytest.mark.parametrize("count", [1, 2])
def test_a_brief_is_an_article(count):
    page = f"<nav><a href=/>Home</a></nav><div>{HEADLINE}{tagged(PARAGRAPHS[:count])}</div>"
    assert read(page).text.split("\n\n") == list(PARAGRAPHS[:count])


@pytest.mark.parametrize(
    "heading",
    [
        "Page not found",
        "404",
        "Oops! That page can’t be found.",
        "Erreur 404 - Page introuvable",
        "Cet article n'est plus disponible",
        "Seite nicht gefunden",
        "Stránka nebyla nalezena",
    ],
)
@pytest.mark.parametrize(
    "form", ["<title>{} | Gazette</title>", "<title>Gazette</title><h1>{}</h1>"]
)
def test_a_soft_404_is_no_article(heading, form):
    with pytest.raises(UnreadablePage, match="not found"):
        read(tagged(PARAGRAPHS[:1]), start=form.format(heading), title="A crane")


@pytest.mark.parametrize("title", ["Missing sailor not found", "404 homes flooded", "Not found"])
def test_a_headline_may_sound_like_a_404(title):
    assert read(tagged(PARAGRAPHS), start=f"<title>{title}</title>", title=title).text == TEXT


@pytest.mark.parametrize("end", ["/", "/fr/", "/index.php", "/?from=gone", "/news/"])
def test_the_front_page_that_a_removed_article_leads_to(end):
    feed = {"link": "http://a.example/news/7", "final_url": f"http://a.example{end}"}
    with pytest.raises(UnreadablePage, match="front page"):
        read(tagged(PARAGRAPHS), title="The quay opens", **feed)
    assert read(tagged(PARAGRAPHS), title="A crane that saves power", **feed).text == TEXT


@pytest.mark.parametrize("end", ["/?p=7", "/news/7/", "/2026/a-new-slug"])
def test_an_article_may_move_and_change_its_headline(end):
    feed = {"link": "http://a.example/news/7", "final_url": f"http://a.example{end}"}
    assert read(tagged(PARAGRAPHS), title="The quay opens", **feed).text == TEXT


def test_an_article_may_refresh_itself():
    start = '<meta http-equiv="refresh" content="300; url=/live">'
    assert read(tagged(PARAGRAPHS[:1]), start=start).text == PARAGRAPHS[0]


@pytest.mark.parametrize("tag", ['<a name="top">', '<a href="/"><img>', "<video>", "<svg>"])
def test_a_tag_that_was_left_open_swallows_nothing(tag):
    assert read(f"<main>{HEADLINE}{tag}<div>{tagged(PARAGRAPHS)}</div></main>").text == TEXT


@pytest.mark.parametrize("tag", ["template", 'span class="hidden"', "div hidden", "select"])
def test_a_script_may_reveal_the_whole_page(tag):
    menu = tagged(range(12), "<a href=/{0}>Section {0}</a><br>")
    assert read(f"<{tag}>{menu}<div>{HEADLINE}{tagged(PARAGRAPHS)}</div>").text == TEXT


def test_a_text_that_is_there_for_two_sizes_of_screen_is_given_once():
    boxes = tagged([tagged(PARAGRAPHS)] * 2, "<div>{}</div>")
    assert read(f"<article>{HEADLINE}{boxes}</article>").text == TEXT


def test_a_table_may_repeat_a_long_cell():
    table = tagged(range(3), f"<tr><td>{{}}</td><td>{STANDFIRST}</td></tr>")
    page = f"<article>{tagged(PARAGRAPHS[:3])}<table>{table}</table>{tagged(PARAGRAPHS[3:])}"
    assert read(page).text.count(STANDFIRST) == 3


def test_soft_hyphens_do_not_split_words():
    assert read(tagged(PARAGRAPHS).replace("ra", "r&shy;a")).text == TEXT


@pytest.mark.parametrize("name", ["discussion", "diskuse"])
def test_a_thread_may_be_longer_than_its_article(name):
    replies = tagged(PARAGRAPHS[2:] * 4, "<div><b>Reader</b><p>{}</p></div>")
    page = f'<article>{HEADLINE}{tagged(PARAGRAPHS[:2])}</article><div id="{name}">{replies}</div>'
    assert read(page).text.split("\n\n") == list(PARAGRAPHS[:2])


def test_a_live_page_with_its_summary_aside():
    posts = tagged(PARAGRAPHS, '<article><h2><a href="#p">Noon</a></h2><p>{}</p></article>')
    summary = f'<aside class="key-points"><ul><li>{STANDFIRST}</li></ul></aside>'
    lines = read(f"<main>{HEADLINE}{summary}<div>{posts}</div></main>").text.split("\n\n")
    assert [line for line in lines if line != "Noon"] == [STANDFIRST, *PARAGRAPHS]


@pytest.mark.parametrize("tag", ['<a href="/">', "<button>"])
def test_a_tag_left_open_before_lines(tag):
    assert read(f"{HEADLINE}{tag}<div>{tagged(PARAGRAPHS, '{}<br><br>')}</div>").text == TEXT


@pytest.mark.parametrize("name", ['class="cookielawinfo-table"', 'id="gdpr"', 'id="onetrust-pc"'])
def test_a_list_of_cookies_may_be_longer_than_the_article(name):
    rows = tagged(enumerate(PARAGRAPHS[2:] * 5), "<tr><td>_id{0[0]}</td><td>{0[0]} {0[1]}</td>")
    page = f"<div>{HEADLINE}{tagged(PARAGRAPHS[:2])}</div><div {name}><table>{rows}</table></div>"
    assert read(page).text.split("\n\n") == list(PARAGRAPHS[:2])


@pytest.mark.parametrize("name", ["data-testid", "data-component"])
def test_a_data_attribute_may_name_a_box(name):
    assert "<promotion>" in words_of(Element("div", {"class": "sc-1x", name: "NewsletterSignup"}))


def test_the_text_goes_on_after_long_lists_of_teasers():
    teaser = '<article><a href="/b">The quay will open in spring, says port {}</a></article>'
    boxes = [f"<aside>{tagged(range(n, n + 12), teaser)}</aside>" for n in (0, 20, 40)]
    rest = tagged(zip(boxes, PARAGRAPHS[-3:], strict=True), "{0[0]}<p>{0[1]}</p>")
    assert read(f"<div>{HEADLINE}{tagged(PARAGRAPHS[:-3])}{rest}</div>").text == TEXT


def test_a_script_whose_tag_closes_itself_is_no_text():
    script = (
        "<script/>function lift(load) { return 'The crane lifts it, and lowers it.'; }</script>"
    )
    start = '<html><script src="a.js"/><body>'
    page = f"<article>{tagged(PARAGRAPHS[:3])}{script}{tagged(PARAGRAPHS[3:])}</article>"
    assert read(page, start).text == TEXT


@pytest.mark.parametrize("icons", [0, 6000])
def test_the_second_opinion_completes_a_stump(monkeypatch, icons):
    monkeypatch.setattr(choice, "chances_of", lambda page: np.eye(len(page.words))[0] * 0.8)
    assert read(f"<article>{tagged(PARAGRAPHS)}</article>{'<i></i>' * icons}").text == TEXT
