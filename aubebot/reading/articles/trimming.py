"""The lines of an article's box that are not its text: title, byline, teasers and promotion."""

import re
from itertools import dropwhile

from aubebot.reading.blocks import Block

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LABEL = re.compile(
    r"(?i)\W*(?:advert(?:isement)?s?|sponsored|publicité|anzeige|werbung|publicidade?|pubblicità"
    r"|reklama|(?:story|article) continues .{0,30}|continue reading .{0,30}|loading|comments?"
    r"|(?:la suite|continua) (?:après|depois|após|dopo) .{0,20}|share(?: this.{0,12})?"
    r"|subscribe|tags|.{0,40}(?:enable|activer|aktivieren sie) javascript.{0,60})\W*"
)
_SEE_ALSO = re.compile(
    r"(?i)\W*(?:related|read (?:more|also|next)|also read|see (?:also|more)|more|watch|don.t miss"
    r"|(?:[àa] )?(?:lire|voir) (?:aussi|également)|sur le même sujet|lesen sie (?:auch|mehr)"
    r"|mehr zum thema|auch interessant|(?:leia|veja) (?:também|mais)"
    r"|(?:lee|lea|leer) (?:también|más)|te puede interesar|leggi anche"
    r"|čtěte také|přečtěte si|(?:czytaj|zobacz) (?:też|także|więcej))\b"
)
# What speaks to the reader, as a report about a newsletter or a subscription does not.
_PROMOTION = re.compile(
    r"(?i)(?:^|[.!?:,] |\band )\W*(?:please )?(?:subscribe|sign up|(?:follow|like|join|support) us"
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
_SENTENCE_END = re.compile(r"""[.!?…:。！？]\W{0,3}$""")
_SHORT = 300  # characters


def trimmed(blocks: list[Block], titles: list[str]) -> list[Block]:
    kept: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        heads_links = following and _is_link(following) and _is_heading(block)
        if not (_is_title(block, titles) or _is_link(block) or _is_aside(block) or heads_links):
            kept.append(block)
    if not any(block.is_prose for block in kept):  # a poem or a table, or else a bare frame
        is_text = len(kept) >= 10 or any(block.element.tag in ("p", "pre") for block in kept)
        return kept if is_text else []
    kept = list(dropwhile(_is_preamble, kept)) or kept
    return list(dropwhile(_is_closing, reversed(kept)))[::-1] or kept


def _is_title(block: Block, titles: list[str]) -> bool:
    """A page's title often adds the site's name to the headline."""
    text = block.text.casefold()
    return any(text in title and len(text) * 2 > len(title) for title in titles)


def _is_heading(block: Block) -> bool:
    return len(block.text) < 60 and (block.element.tag in _HEADINGS or block.text.endswith(":"))


def _is_link(block: Block) -> bool:
    if block.text.startswith(("http", "www.")) or block.element.tag in ("td", "th", "blockquote"):
        return False
    share = block.linked / len(block.text)
    is_sentence = block.element.tag == "p" and block.text.endswith(".") and share < 1
    return (share > 0.8 and not is_sentence) or (share > 0.4 and bool(_SEE_ALSO.match(block.text)))


def _is_aside(block: Block) -> bool:
    text = block.text
    if len(text) > _SHORT:
        return False
    is_label = _LABEL.fullmatch(text) or (len(text) < 25 and _SEE_ALSO.fullmatch(text.strip(": ")))
    return bool(is_label)


def _is_preamble(block: Block) -> bool:
    """A headline, a date, a byline or a section's name."""
    if block.element.tag == "h1":
        return True
    if block.element.tag in ("li", "td", "th", "h2", "h3"):
        return False
    is_line = len(block.text) < 100 and not _SENTENCE_END.search(block.text)
    return is_line and (
        block.element.tag != "p" or bool(re.search(r"\d{4}|\d:\d\d|^By ", block.text))
    )


def _is_closing(block: Block) -> bool:
    if (
        _is_heading(block)
        or block.element.tag in _HEADINGS
        or not any(map(str.isalnum, block.text))
    ):
        return True
    is_reported = any(mark in block.text for mark in '"“„«')
    if len(block.text) < _SHORT and not is_reported and _PROMOTION.search(block.text):
        return True
    is_line = len(block.text) < 50 and not _SENTENCE_END.search(block.text)
    return is_line and block.element.tag not in ("p", "li", "td", "th", "dd", "blockquote", "pre")
