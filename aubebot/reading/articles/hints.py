"""What the wording of a line, and the tag or name of a box, suggest that it is."""

import re
from functools import lru_cache

from lxml.html import HtmlElement

from aubebot.reading.blocks import is_hidden, word_set

LABEL = re.compile(
    r"(?i)\W*(?:advert(?:isement)?s?|sponsored|publicité|anzeige|werbung|publicidade?|pubblicità"
    r"|reklama|(?:story|article) continues .{0,30}|continue reading .{0,30}|loading|comments?"
    r"|(?:la suite|continua) (?:après|depois|após|dopo) .{0,20}|share(?: this.{0,12})?"
    r"|subscribe|tags|.{0,40}(?:enable|needs|requires|activer|aktivieren sie) javascript.{0,60})\W*"
)
SEE_ALSO = re.compile(
    r"(?i)\W*(?:related|read (?:more|also|next)|also read|see (?:also|more)|more|watch|don.t miss"
    r"|à lire|(?:a )?(?:lire|voir) (?:aussi|également)|à voir aussi|sur le même sujet"
    r"|lesen sie (?:auch|mehr)|mehr zum thema|auch interessant|lesetipp|lees ook|läs också"
    r"|(?:leia|veja) (?:também|mais)|(?:lee|lea|leer) (?:también|más)|te puede interesar"
    r"|leggi anche|читайте также"
    r"|čtěte také|přečtěte si|(?:czytaj|zobacz) (?:też|także|więcej))\b"
)
# What speaks to the reader, as a report about a newsletter or a subscription does not.
_PROMOTION = re.compile(
    r"(?:^|[.!?:,] |\band )\W*(?:please )?(?:subscribe|sign up|(?:follow|like|join|support) us"
    r"|follow (?:him|her|me|@)|download our|share this|become a (?:member|supporter))\b|click here"
    r"|your inbox|\b(?:our|notre|nos|unsere\w?|nossa|nuestr[oa]|nostra|náš|nasz\w*) (?:\S+ ){0,2}"
    r"\S*newsletter|^\W*(?:follow|reach|contact|find) .{0,80}(?:twitter|facebook|instagram|@)"
    r"|all rights reserved|[©ⓒ]|^copyright \d|may not be (?:published|reproduced)"
    r"|abonnez-vous|inscrivez-vous|(?:suivez|soutenez|rejoignez)[- ]nous|cliquez ici"
    r"|droits réservés|reproduction interdite|téléchargez notre|ne (?:manquez|ratez) (?:rien|aucun)"
    r"|folgen sie uns|folge uns|abonnieren sie|jetzt abonnieren|rechte vorbehalten"
    r"|siga-nos|inscreva-se|clique aqui|direitos reservados|síguenos|suscríbete|derechos reservados"
    r"|seguici|iscriviti|riproduzione riservata|sledujte nás|odebírejte|obserwuj nas|zapisz się"
)
SENTENCE_END = re.compile(r"""[.!?…:。！？।؟]\W{0,3}$""")

# The kinds of box, by <tag>, ARIA role, or word in their names.
KINDS = {
    "frame": "<nav> <footer> <dialog> <menu> navigation contentinfo dialog nav navbar menu footer "
    "breadcrumb breadcrumbs pagination pager toolbar modal popup",
    "consent": "cookie cookies cookielawinfo cookiebot consent gdpr onetrust didomi cmplz borlabs",
    "aside": "<aside> <form> <noscript> complementary sidebar",
    "promotion": "ad ads advert advertisement advertising sponsor promo promotion banner outbrain "
    "taboola share shares sharing sharedaddy sharebar social newsletter signup subscribe "
    "subscription cta noprint nocontent nosnippet",
    "teaser": "related relatedposts recommended recommendations recirc trending popular readmore "
    "teaser",
    "picture": "<figcaption> caption credit credits gallery slideshow carousel legend legende "
    "bildunterschrift didascalia",
    "byline": "byline author bio timestamp tags copyright disclaimer contact",
    "comments": "comment comments disqus respond kommentar commentaire",
    "thread": "commentlist discussion replies reactions kommentare commentaires comentarios "
    "commenti diskuse komentare komentarze reacties",
    "unseen": "<hidden> tooltip popover rollover hovercard",
    "image": "<figure> image img photo foto picture bild media video",
    "lead": "lead intro standfirst summary chapo perex subtitle description abstract "
    "points keypoints essentiel",
}
CLUTTER = {f"<{kind}>" for kind in KINDS} - {"<unseen>", "<image>", "<lead>"}
# Where classes are generated and mean nothing, the data attributes often still name a box.
_NAMING = word_set("class id role itemprop data-testid data-component data-type")
_FLAGS = {"aria-hidden": "unspoken", "aria-modal": "modal", "data-nosnippet": "nosnippet"}
_BODY = re.compile(r"(?i)(?:article|entry|post|story|blog|news|rich)[-_]*(?:body|content|text)")
_KIND_OF = {word: kind for kind, words in KINDS.items() for word in words.split()}
_UNSEEN_CLASSES = word_set("hidden hide sr-only visually-hidden visuallyhidden screen-reader-text")
# A class such as has-sidebar or tag-cookies describes the article. It does not name a box.
_DESCRIPTION = re.compile(r"(?:has|with|no|is|tag|category|topic|format|section)[-_A-Z]")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def is_promotion(text: str) -> bool:
    is_short = 15 < len(text) < 300 and not re.search('["“„«]', text)  # and quotes nobody
    return is_short and bool(_PROMOTION.search(text.lower()))


def is_title(text: str, titles: list[str]) -> bool:
    """A page's title often adds the site's name to the headline."""
    return any(
        len(text) * 2 > len(title) >= len(text) and text.lower() in title for title in titles
    )


def words_of(element: HtmlElement) -> tuple[str, ...]:
    """Its <tag>, the .words of its names, and the <kinds> of box that those suggest."""
    if not (keys := element.keys()):
        return _words(element.tag, "")
    names = [element.get(key) for key in keys if key in _NAMING]
    names += [_FLAGS[key] for key in keys if key in _FLAGS and element.get(key) != "false"]
    return _words("hidden" if is_hidden(element) else element.tag, " ".join(names)[:500])


@lru_cache(maxsize=4096)
def _words(tag: str, names: str) -> tuple[str, ...]:
    classes = [name for name in names.split() if not _DESCRIPTION.match(name)]
    parts = [part.lower() for part in _NAME_PART.findall(" ".join(classes))]
    tags = [f"<{tag}>", "<article body>"] if _BODY.search(names) else [f"<{tag}>"]
    if _UNSEEN_CLASSES.intersection(classes) and ":" not in names:  # as in "hidden md:block"
        tags.append("<hidden>")
    kinds = [f"<{_KIND_OF[word]}>" for word in (*tags, *parts) if word in _KIND_OF]
    return tuple(dict.fromkeys([*tags, *kinds, *(f".{part}" for part in parts[:12])]))
