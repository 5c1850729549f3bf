import json

import pytest

from aubebot.reading.page import parse_page
from aubebot.reading.walls.paywall import paywall_signal
from tests.support.content import PARAGRAPHS

TEXT = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
WALLS = [
    "Cet article est réservé aux abonnés.",
    "La suite est réservée à nos abonnés.",
    "Il vous reste 78.4% de cet article à lire.",
    "Abonnez-vous pour lire la suite",
    "Pour continuer à lire, abonnez-vous dès 1 € par mois.",
    "Vous voulez lire la suite ? Abonnez-vous !",
    "Subscribe to continue reading.",
    "This post is for paying subscribers only",
    "This article is available to subscribers only.",
    "To read the full story, you need a digital subscription.",
    "Want to keep reading? Subscribe now for $1 a week.",
    "You've reached your limit of free articles.",
    "Jetzt weiterlesen mit Hafen+",
    "Dieser Artikel ist nur für Abonnenten verfügbar.",
    "Um weiterzulesen, benötigen Sie ein Abo.",
    "Jetzt abonnieren und weiterlesen",
    "Conteúdo exclusivo para assinantes",
    "Assine para continuar lendo.",
    "Este artigo é exclusivo para assinantes.",
    "Suscríbete para seguir leyendo",
    "Este contenido es exclusivo para suscriptores.",
    "Abbonati per continuare a leggere",
    "Questo articolo è riservato agli abbonati.",
    "Tento článek je pouze pro předplatitele.",
    "Chcete-li pokračovat ve čtení, předplaťte si nás.",
    "Chcete číst dál? Kupte si předplatné.",
    "Ten artykuł jest dostępny tylko dla prenumeratorów.",
    "Wykup prenumeratę, aby czytać dalej.",
]


def signal(inside="", head="", outside="", text=TEXT):
    page = f"<head>{head}</head><body><article><h1>Crane</h1>{text}{inside}</article>{outside}"
    return paywall_signal(parse_page(page.encode(), "text/html; charset=utf-8"))


def json_ld(text):
    return f'<script type="application/LD+json">{text}</script>'


@pytest.mark.parametrize(
    "head",
    [
        json_ld('{"isAccessibleForFree": false}'),
        json_ld('{"@graph": [{"hasPart": {"isAccessibleForFree" : "False"}}]}'),
        json_ld('{"isAccessibleForFree": true, "hasPart": [{"isAccessibleForFree": "FALSE"}]}'),
        json_ld(
            '{"headline": "A "broken" one" isAccessibleForFree: 1, isAccessibleForFree: false,'
        ),
        json_ld(r'{"isAccessibleForFree": "https:\/\/schema.org\/False"}'),
        json_ld("{&quot;isAccessibleForFree&quot;:false}"),
        '<meta itemprop="isAccessibleForFree" content="False">',
        '<link itemprop="isAccessibleForFree" href="http://schema.org/False">',
        '<meta property="article:content_tier" content="locked">'
        + json_ld('{"isAccessibleForFree": true}'),
        '<meta name="cXenseParse:isPremium" content="true">',
    ],
)
def test_a_declaration_is_enough(head):
    assert signal(head=head)


def test_a_declaration_after_the_end_of_the_document_counts():
    assert signal(outside="</body></html>" + json_ld('{"isAccessibleForFree": false}'))


@pytest.mark.parametrize(
    "head",
    [
        json_ld('{"isAccessibleForFree": true}'),
        json_ld(r'{"@type": "Article", "articleBody": "Write \"isAccessibleForFree\": false."}'),
        '<meta property="article:content_tier" content="metered">',
        '<script src="/paywall.js"></script><script>a = {isAccessibleForFree: false}</script>',
        '<meta name="adv:premium" content="yes">',
    ],
)
def test_what_only_looks_like_a_declaration(head):
    assert not signal(head=head)


@pytest.mark.parametrize("words", WALLS)
def test_a_wall_needs_both_its_words_and_its_place(words):
    box = f'<div><p>{words}</p><a href="/offers">→</a></div>'
    assert signal(box)
    assert signal(outside=box, text=f"<p>{PARAGRAPHS[0]}</p>")
    assert not signal(outside=f"<footer>{box}</footer>")
    assert not signal(outside=f'<div class="site-modal">{box}</div>')
    assert not signal(f"<div hidden>{box}</div>")
    assert not signal(f'<section id="comments">{box}</section>')
    assert not signal(f"<p>The notice read “{words}” and few readers paid.</p>")


@pytest.mark.parametrize(
    "box",
    [
        "<div><h2>Möchten Sie weiterlesen?</h2><div><p>Bereits Abonnent?</p></div></div>",
        '<div class="paywall"><b>Keep reading</b><p>It is $2.</p><a href="/s">Subscribe</a></div>',
        '<aside class="paywall"><h2>Článek je pro předplatitele</h2></aside>',
    ],
)
def test_a_wall_in_several_lines(box):
    assert signal(box)


@pytest.mark.parametrize(
    "box",
    [
        '<div class="paywall"></div>',
        "<div><p>Subscribe to our newsletter to keep reading stories like this.</p></div>",
        "<div><p>Soutenez-nous, abonnez-vous !</p><p>Déjà abonné ? Connectez-vous.</p></div>",
        "<div><p>Les commentaires sont réservés aux abonnés.</p></div>",
        "<div><p>Cet article, réservé aux abonnés, vous est offert.</p></div>",
        '<ul><li><span>Article réservé aux abonnés</span><h3><a href="/b">Quay</a></h3></li></ul>',
        '<div><a href="/b">Continue reading</a><p>Already a subscriber? Log in.</p></div>',
        "<p>The paper will ask readers to subscribe to continue reading from next March.</p>",
        "<p>The new feature is for subscribers only, the company said.</p>",
        "<p>This story was first published for subscribers last week and is now free.</p>",
    ],
)
def test_free_pages_talk_about_subscriptions_too(box):
    assert not signal(box)


def test_a_badge_counts_by_the_headline_only():
    assert signal(text=f"<span>Réservé aux abonnés</span>{TEXT}")
    assert not signal(text=f"{TEXT}<span>Réservé aux abonnés</span>")


def test_an_opening_paragraph_that_ends_at_an_empty_slot():
    opening = f"<p>{PARAGRAPHS[0]}</p>"
    assert signal('<div id="pay-barrier"></div>', text=opening)
    assert not signal('<div id="advertisement"></div>', text=opening)


OPENING = f"<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>"
BROKEN = [f"<p>{PARAGRAPHS[0]} {PARAGRAPHS[1][:27]}{end}</p>" for end in ("", "…", " [...]")]
LOCKED = [
    '<div class="paywall"><p>Tämä juttu on vain tilaajille.</p><a href="/x">Jatka</a></div>',
    '<div class="article-locked"><h3>この記事は有料です</h3><button>続きを読む</button></div>',
    '<div><i class="icon-lock"></i><b>Csak előfizetőknek</b> <a href="/x">Tovább</a></div>',
    '<div class="premium"><p>Läs allt för 9 kr.</p><a href="/prenumerera">Köp</a>'
    '<a href="/login">Logga in</a></div>',
]
OFFERS = [
    '<div><h3>Az első hónap 990 Ft</h3><a href="/x">Kérem</a></div>',
    '<div><p>Unlimited access to the Gazette.</p><a href="/x">Subscribe</a></div>',
    '<p><a href="/subscription">Kaikki jutut</a></p>',
]


@pytest.mark.parametrize("box", LOCKED)
def test_a_locked_box_where_a_short_text_stops_in_any_language(box):
    assert signal(box, text=OPENING) == "the text stops short at a locked box"
    assert signal(outside=box, text=OPENING)
    assert not signal(box, text=TEXT * 3)
    assert not signal(box + TEXT, text=OPENING)
    assert not signal(f"<div><p>Share</p><div hidden>{box}</div></div>", text=OPENING)
    assert not signal(outside=f"<footer>{box}</footer>", text=OPENING)


@pytest.mark.parametrize("offer", OFFERS)
@pytest.mark.parametrize("text", BROKEN)
def test_an_offer_is_a_wall_only_after_a_text_that_breaks_off(offer, text):
    assert signal(offer, text=text)
    assert not signal(offer, text=OPENING)
    assert not signal(text=text)
    teaser = f'<div><h3><a href="/b">The new quay will open in the spring</a></h3>{text}</div>'
    assert not signal(teaser + offer, text=OPENING)


def test_a_free_text_may_stand_in_a_box_named_paywall():
    assert not signal(f'<div class="paywall">{TEXT}<a href="/b">More</a></div>', text=OPENING)


@pytest.mark.parametrize("text", [TEXT, OPENING])
@pytest.mark.parametrize("mark", ['role="dialog"', 'class="modal"', 'class="login-overlay"'])
def test_a_login_pop_up_over_a_free_article(mark, text):
    form = '<form action="/login"><input type="password"><button>Go</button></form>'
    pop_up = f"<div {mark}><p>Log in to continue reading.</p>{form}</div>"
    assert not signal(outside=pop_up, text=text)
    assert signal(outside=pop_up, text=BROKEN[1])


OWN = {"@type": "NewsArticle", "headline": "Crane", "url": "https://a.example/crane"}
OTHER = {"@type": "NewsArticle", "headline": "Quay", "url": "https://a.example/quay"}
NOT_FREE = {"isAccessibleForFree": False}


@pytest.mark.parametrize(
    ("data", "is_paid"),
    [
        (OWN | {"relatedLink": [OTHER | NOT_FREE]}, False),
        (OWN | {"hasPart": OTHER | NOT_FREE}, False),
        ({"@graph": [OTHER | NOT_FREE, OWN]}, False),
        ({"@type": "ItemList", "itemListElement": [{"item": OTHER | NOT_FREE}]}, False),
        ({"@graph": [OTHER, OWN | NOT_FREE]}, True),
        (OWN | {"hasPart": {"@type": "WebPageElement"} | NOT_FREE}, True),
        ({"@type": "WebPage", "mainEntity": OTHER | NOT_FREE}, True),  # its headline was edited
        (OTHER | NOT_FREE, True),
    ],
)
def test_a_declaration_counts_unless_it_is_of_another_article(data, is_paid):
    assert bool(signal(head=json_ld(json.dumps(data)))) == is_paid


def test_another_article_may_have_a_script_or_microdata_of_its_own():
    assert not signal(head=json_ld(json.dumps(OTHER | NOT_FREE)) + json_ld(json.dumps(OWN)))
    flag = '<meta itemprop="isAccessibleForFree" content="false">'
    assert not signal(f'<div itemscope>{flag}<h3><a href="/quay">Quay</a></h3></div>')
