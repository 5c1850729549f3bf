"""Pages that answer "200 OK" in place of an article that is not there."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from aubebot.common.folding import fold

_NOT_FOUND = re.compile(
    r"(?i)\W*(?:(?:oops|oups|sorry|désolé|error|erreur|fehler|erro|errore|chyba|błąd|404)\W*)*"
    r"(?:404|(?:(?:the|this|that|cette|cet|la|le|diese[rs]?|die|esta|tato|ta|requested) ){0,2}"
    r"(?:(?:page|article|story|content|contenu|file|seite|artikel|inhalt|p[aá]gina|art[ií]\w+"
    r"|stránka|článek|strona)\b(?: \S+){0,5}? )?"
    r"(?:not found|(?:not|cannot|can.t|couldn.t) be found|does(?: not|n.t) exist|no longer \w+"
    r"|introuvable|non trouvée?|n.existe (?:pas|plus)|n.est plus disponible|nicht gefunden"
    r"|nicht mehr verfügbar|existiert nicht|n[aã]?o encontrad[ao]|non trovat[ao]|nenalezena?"
    r"|nebyla? nalezena?|neexistuje|nie istnieje|nie została? znalezion[ay])"
    r"|nothing found|nie znaleziono strony|ページが見つかりません)\W*(?:(?:error )?404\W*)?"
)
_MOVING_ON = re.compile(r"(?i)\W*(?:you are being |page )?(?:redirect|weiterleitung|moved)")
_TITLE_PARTS = re.compile(r" [-|–—·:»]+ |: ")
_FRONT_PAGE = re.compile(r"(?i)(?:/[a-z]{2}(?:-[a-z]{2})?)?(?:/(?:index|home|accueil)(?:\.\w+)?)?")
_REFRESH = "//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh'][not(ancestor::noscript)]"
_NOTICE = 400  # characters


def why_missing(page: HtmlElement, text: str, title: str, link: str, final_url: str) -> str | None:
    """In words that quote nothing of the page. `text` is what was found in it."""
    headings = [found.text_content()[:300].strip() for found in page.xpath("(//title)[1] | //h1")]
    if len(text) < _NOTICE and any(map(_leads_elsewhere, page.xpath(f"{_REFRESH}/@content"))):
        return "the page only redirects to another address"
    if not any(_is_headline(heading, title) for heading in headings[:2]):
        if _is_above(final_url, link, page):
            return "the link redirects to a front page, not to the article"
        parts = [part for heading in headings[:4] for part in _TITLE_PARTS.split(heading)]
        if len(text) < _NOTICE * 5 and any(map(_NOT_FOUND.fullmatch, parts)):
            return "the page says that it was not found"
        if len(text) < _NOTICE and any(map(_MOVING_ON.match, [*parts, text])):
            return "the page only redirects to another address"
    return None if text else "no article text was found in the page"


def _leads_elsewhere(refresh: str) -> bool:
    """Within a minute. A later refresh keeps a page up to date."""
    return bool(re.match(r"\s*[0-5]?\d(?:\.\d*)?\s*[;,]\s*\S", refresh))


def _is_headline(heading: str, title: str) -> bool:
    """Headlines are edited, so most of the words are enough."""
    wanted, found = (set(re.findall(r"\w+", fold(text))) for text in (title, heading))
    return len(wanted & found) > len(wanted) * 0.7


def _is_above(final_url: str, link: str, page: HtmlElement) -> bool:
    """Whether redirects ended at the front page of the site, or of the article's section."""
    end, start = urlsplit(final_url), urlsplit(link)
    path, asked = end.path.rstrip("/"), start.path.rstrip("/")
    if not (link and final_url) or (path == asked and (end.query or not start.query)):
        return False
    if _FRONT_PAGE.fullmatch(path):
        return not re.search(r"(?i)(?:^|&)(?:p|\w*id|article|story|post)=", end.query)
    is_section = re.fullmatch(r"(?:/[a-z]+(?:-[a-z]+)?){1,2}", path) and not end.query
    is_article = page.xpath("//meta[@property='og:type'][@content='article']")
    return bool(is_section) and asked.startswith(f"{path}/") and not is_article
