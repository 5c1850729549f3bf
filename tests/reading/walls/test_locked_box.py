import json

import pytest

from tests.reading.walls.test_paywall_signal import NOT_FREE, OPENING, OWN, TEXT, json_ld, signal

SAYS = '<b>Vain tilaajille</b><a href="/x">Jatka</a>'
WALL = f'<div class="paywall">{SAYS}</div>'


@pytest.mark.parametrize(
    "box",
    [
        f'<div><svg><use href="#icon-lock"/></svg>{SAYS}</div>',
        f'<div><img src="/icons/padlock.svg">{SAYS}</div>',
        f'<div data-paywall="hard">{SAYS}</div>',
        f'<aside class="locked">{SAYS}</aside>',
        '<div class="article-locked"><p>Vain tilaajille</p></div>',
        f"<p>The council said that it wou</p>{WALL}",
        f'{WALL}<div style="display: none">{TEXT}</div>',
        f'{WALL}<div class="premium-content">{TEXT}</div>',
        f'<div class="blurred">{TEXT}</div>{WALL}',
        "<div><p>Tento článek je zamčený</p></div>",
        "<div><p>Dit artikel is alleen voor abonnees.</p></div>",
        "<div><p>この記事は有料会員限定です。</p></div>",
    ],
)
def test_the_many_looks_of_a_wall(box):
    assert signal(box, text=OPENING)


@pytest.mark.parametrize(
    "box",
    [
        '<div class="newsletter"><i class="icon-lock"></i>Private. <input type="email"></div>',
        '<div class="donate"><i class="fa-lock"></i>Secure <a href="/give">Give €5</a></div>',
        '<ul><li class="locked"><a href="/b">The quay opens</a></li></ul>',
        '<div class="no-paywall"><a href="/b">Back</a></div>',
        '<div class="subscribe">In print: $5. <a href="/subscribe">Go</a><a href="/login">In</a>',
    ],
)
def test_what_follows_a_free_brief(box):
    assert not signal(box, text=OPENING)


@pytest.mark.parametrize("text", [TEXT, OPENING])
@pytest.mark.parametrize("mark", ['class="modal"', 'class="overlay"', 'style="position:fixed"'])
@pytest.mark.parametrize("words", ["Sign in to continue reading", "Log in, or subscribe for $1"])
def test_a_login_form_that_floats_over_a_free_article(words, mark, text):
    form = '<form action="/login"><input type="password"><a href="/subscribe">Join</a></form>'
    assert not signal(outside=f"<div {mark}><h2>{words}</h2>{form}</div>", text=text)


@pytest.mark.parametrize("other", [{"name": "Quay"}, {"@type": "WebPage", "url": "/quay"}])
@pytest.mark.parametrize("key", ["relatedArticles", "mentions", "citation"])
def test_a_related_work_of_any_type(key, other):
    assert not signal(head=json_ld(json.dumps(OWN | {key: [other | NOT_FREE]})))


def test_an_article_that_is_described_twice_under_two_headlines():
    again = {"@type": "Article", "headline": "New", "mainEntityOfPage": {"@id": OWN["url"]}}
    assert signal(head=json_ld(json.dumps([OWN, again | NOT_FREE])))
