"""A consent wall: a page that asks about cookies instead of showing anything else.

A banner over a page that has its own text is no wall.
"""

import re
from urllib.parse import unquote, urljoin, urlsplit

from lxml.html import HtmlElement

from aubebot.reading.blocks import Block

CONSENT_HEADING = re.compile(
    r"(?i)cookie|consent|zustimm|einwillig|souhlas|\bzgod[ayę]\b|consenso|toestemming"
    r"|privacy|vie privée|privatsphäre|datenschutz|privacidad|soukromí|prywatno"
    r"|before you continue|avant (?:de continuer|d.accéder)|bevor (?:sie|du) "
    r"|antes de (?:continuar|ir a)|prima di continuare|než budete pokračovat|zanim przejdziesz"
)
_TOPIC = re.compile(
    CONSENT_HEADING.pattern + r"|partner|partenaire|parceiro|socios|tracking|traceur|personali[sz]"
    r"|personnalis|advertis|publicit|publicidad|pubblicit|werbung|reklam"
)
_WE_USE_COOKIES = re.compile(
    r"(?i)\b(?:we|our|nous|nos|notre|wir|unsere?|usamos|utilizamos|nuestr[oa]s?|noss[oa]s?"
    r"|noi|nostri|utilizziamo|usiamo|používáme|využíváme|naši|używamy|wykorzystujemy|nasi|wij"
    r"|(?:web)?site|sitio|sito|web|webseite|strona|serwis)\b.{0,200}(?:cookie|tracking|traceur)"
)
_ACCEPT = re.compile(
    r"(?i)\b(?:accept|agree|allow all|akzeptier|zustimm|einverstanden|acept|aceit|concordo|accett"
    r"|acconsent|souhlasím|přijm|akceptuj|zgadzam|akkoord|ok\b)"
)

_WALL_HOST = re.compile(r"(?:consent|guce|myprivacy|cookiewall|cookieconsent)\.[^.]+\.")
_WALL_STEP = re.compile(
    r"/(?:(?:cookies?|privacy|gdpr)[-_]?(?:wall|gate|consent)|collectconsent|consent[-_]?wall"
    r"|(?P<plain>consent(?:ement)?|zustimmung|einwilligung|souhlas|nastaveni-souhlasu|cookies))"
    r"(?:\.\w{3,4})?(?:/|$)"
)
_WAY_BACK = re.compile(r"=(?:https?:)?/")
_PARAGRAPH = 60  # characters


def leads_to_consent(url: str, location: str) -> bool:
    """Whether a redirect from `url` goes to a wall, by its address alone."""
    try:
        source, target = urlsplit(url.lower()), urlsplit(urljoin(url, location).lower())
    except ValueError:
        return False
    if _WALL_HOST.match(target.netloc) and not _WALL_HOST.match(source.netloc):
        return True
    step = _WALL_STEP.search(target.path)
    if not step or step[0].strip("/") in source.path:  # a page about consent has moved
        return False
    is_first = step.start() == 0 and (not step["plain"] or step["plain"].startswith("consent"))
    return is_first or bool(_WAY_BACK.search(unquote(target.query)))


def consent_signal(page: HtmlElement, blocks: list[Block]) -> str | None:
    prose = [block.text for block in blocks if len(block.text) - block.linked >= _PARAGRAPH]
    if sum(map(len, prose)) > 5000 or page.find(".//article//h1") is not None:
        return None
    if not any(_WE_USE_COOKIES.search(block.text[:1000]) for block in blocks[:200]):
        return None
    controls = [
        control
        for control in page.iter("button", "input", "a")
        if _ACCEPT.search(control.get("value", "") + " " + control.text_content()[:60])
    ]
    other_prose = sum(len(text) for text in prose if not _TOPIC.search(text))
    headings = [page.findtext(".//title") or "", *(b.text for b in blocks if b.element.tag == "h1")]
    if any(CONSENT_HEADING.search(heading) for heading in headings[:2]):
        # A script often draws the buttons. A cookie policy has none either, but is longer.
        is_wall = other_prose < 400 and (bool(controls) or len(prose) <= 2)
    else:
        # An application that scripts have yet to draw is not walled by its banner.
        is_static = page.find(".//script[@src]") is None or page.find(".//form") is not None
        other_text = sum(len(block.text) for block in blocks if not _TOPIC.search(block.text[:999]))
        is_wall = bool(controls) and is_static and other_prose < 100 and other_text < 300
    return "a consent wall" if is_wall else None
