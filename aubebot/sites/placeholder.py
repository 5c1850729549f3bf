"""Whether a home page that answered is no site: a default page, a stub, or data."""

import re

from lxml.html import HtmlElement

from aubebot.common.folding import fold
from aubebot.reading.blocks import blocks_of
from aubebot.sites.home import declared_name, title_of

NOT_A_PAGE = "the answer is empty, data or a file, and no web page"

_DATA = re.compile(rb'\{\s*["}]|\[\s*[\]{"]|%PDF-')
_HTML = re.compile(rb"(?i)<(?:!doctype html|html|head|title|body)[\s>]")
_LITTLE_TEXT = 1500  # characters
_DOMAIN = r"(?:[\w-]+\.)+[a-z]+"

# Each pattern is for a whole title or heading, folded.
_DEFAULT_PAGE = re.compile(
    r"""welcome\ to\ (?:nginx|openresty|tengine|centos|xampp|wildfly|jboss)\b.*
      | nginx! | it\ works!? | caddy\ works!? | apache\ tomcat(?:/[\d.]+)?
      | apache2?\ \w+\ default\ page.* | test\ page\ for\ .*(?:apache|nginx|http\ server).*
      | (?:apache\ )?http\ server\ test\ page.* | iis\d*(?:\ windows)?(?:\ server)?
      | microsoft\ internet\ information\ services\ ?\d* | microsoft\ azure\ app\ service\ -\ .*
      | (?:web\ server.s\ |domain\ )?default\ (?:web\ ?site\ |server\ )?page
      | plesk\ obsidian\ [\d.]+ | index\ of\ /.* | directory\ listing\ for\ /.*""",
    re.VERBOSE,
)
_PARKED = re.compile(
    rf"""(?:{_DOMAIN}\W+)?(?:(?:this|the|tato)\ )?
         (?:(?:domain(?:\ name)?|website|domena)\ (?:{_DOMAIN}\ )?|{_DOMAIN}\ )
         (?:is\ |may\ be\ |has\ |je\ |byla\ )?
         (?:for\ sale|parked|expired|na\ prodej|k\ prodeji|zaparkovana|(?:za)?registrovana
            |expirovala)\b.*
       | (?:parked|zaparkovana|expirovana)\ dom(?:ain|ena)\b.* | buy\ this\ domain\W*""",
    re.VERBOSE,
)
# A real page can be called so, but then it has something to read.
_STUBS = {
    "it only says that it redirects": r"redirect(?:ing|ion)?(?: (?:to|you)\b.*)?|page redirection"
    r"|you are being redirected|presmerov(?:ani|avam|avame)(?: na .*)?|probiha presmerovani"
    r"|(?:document|object|page) (?:has )?moved|(?:30[12] )?moved (?:permanently|temporarily)",
    "it only shows an error": r"(?:(?:error|chyba) )?[45]\d\d\W*(?:(?:page )?not found|forbidden"
    r"|bad gateway|error|service .*|internal .*|stranka .*)?|(?:page |site )?not found|forbidden"
    r"|access denied|error|chyba|stranka nenalezena|account (?:has been )?suspended",
    "it says that there is no site yet": r"coming soon|(?:(?:web)?site )?under construction"
    r"|(?:stranky|web) (?:se pripravuj[ei]|(?:je |jsou )?ve? (?:vystavbe|priprave))|pripravujeme",
}
_REFRESH = "//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh'][contains(@content, ';')]"
_PARTS = "//a[@href] | //img | //script[@src] | //frame | //iframe | //form"


def is_a_page(body: bytes, media_type: str) -> bool:
    """Markup counts for more than its label."""
    start = body[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not body.strip() or _DATA.match(start):
        return False
    return "html" in media_type or not media_type or bool(_HTML.search(start))


def placeholder(page: HtmlElement) -> str | None:
    """Why this page is no site, if it is none. The reason quotes nothing of it."""
    text = " ".join(block.text for block in blocks_of(page))
    title, is_short = title_of(page), len(text) < _LITTLE_TEXT
    heading = " ".join(page.xpath("string(//h1)").split()) if is_short else ""
    labels = [fold(label[:200]) for label in (title or heading or text, heading)]
    if any(map(_DEFAULT_PAGE.fullmatch, labels)):
        return "it is a web server's default page"
    if any(map(_PARKED.fullmatch, labels)):
        return "the domain is parked or for sale"
    if not is_short or declared_name(page):
        return None
    for reason, pattern in _STUBS.items():
        if re.fullmatch(rf"(?:{pattern})\W*", labels[0]):
            return reason
    if not title and page.xpath(_REFRESH):
        return "it only says that it redirects"
    # An application may draw all of its page by script, so little text alone proves nothing.
    return None if title or page.xpath(_PARTS) else "it has no title and nothing to follow"
