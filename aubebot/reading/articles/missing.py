"""Pages that answer "200 OK" in place of an article that is not there."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from aubebot.common.folding import fold
from aubebot.reading.articles import missing_wording as says
from aubebot.reading.blocks import Block, names_of

_HEADINGS = "(//title)[1] | (//h1)[position() < 4] | (//body[not(.//h1)]//h2)[1]"
_TITLE_PARTS = re.compile(r" [-|–—·:»]+ |: ")
_FRONT_PAGE = re.compile(
    r"(?i)(?:/[a-z]{2}(?:-[a-z]{2})?)?(?:/(?:index|default|home|homepage|accueil)(?:\.\w+)?)?"
)
_ERROR_NAME = re.compile(r"(?i)(?:^|[ /])(?:error|page)?[-_]?(?:404|not[-_]?found)(?:[ /.]|$)")
_404 = re.compile(r"^\W*(?:\w+\W+)?404\W*(?:error)?$|\(404\)")
_LOG_IN = re.compile(r"(?i)/(?:log-?in|sign-?in|connexion|anmelden)\b")
_REFRESH = "//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']"
_SCRIPTED_MOVE = re.compile(r"location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)\(")
# The link that heads a teaser stands in the same small box as its text.
_TEASER_LINK = (
    "ancestor::*[position() < 3][string-length(normalize-space()) < $most][not(.//h1[not(a)])]"
    "//a[string-length(normalize-space()) > 15]"
)
_NOTICE = 400  # characters


def why_missing(
    page: HtmlElement, blocks: list[Block], text: str, title: str, link: str, final_url: str
) -> str | None:
    """In words that quote nothing of the page. `blocks` and `text` are what was found in it."""
    headings = [fold(found.text_content()[:300].strip()) for found in page.xpath(_HEADINGS)]
    own_headings = page.xpath("(//title)[1] | (//h1[not(.//a or ancestor::a)])[1]")
    has_headline = any(_is_headline(found.text_content()[:300], title) for found in own_headings)
    notice = fold(text) if len(text) < _NOTICE else ""
    if len(text) < _NOTICE and _moves_on(page, notice, has_headline):
        return "the page only redirects to another address"
    if says.NOT_FOUND.search(notice) and says.ITSELF.search(notice):
        return "the page says that it was not found"
    if not has_headline:
        parts = [part for heading in headings for part in _TITLE_PARTS.split(heading)]
        is_error = _is_not_found(page, parts, final_url)
        # A round-up of links is made of teasers too, under a headline that may have been edited.
        may_be_list = link != final_url or not page.xpath("//h1") or _type_of(page) == "website"
        is_listing = (may_be_list or is_error) and _is_listing(blocks)
        if _is_above(final_url, link, page) or (is_listing and _type_of(page) != "article"):
            return "the link leads to a front page or a list, not to the article"
        if is_error and (is_listing or len(text) < _NOTICE * 5):
            return "the page says that it was not found"
        if notice and any(map(says.OUT_OF_ORDER.fullmatch, parts)):
            return "the page says that the site is out of order"
        if _LOG_IN.search(urlsplit(final_url).path) and page.xpath("//input[@type='password']"):
            return "the link leads to a login page"
    return None if text else "no article text was found in the page"


def _is_headline(heading: str, title: str) -> bool:
    """Headlines are edited, so most of the words are enough."""
    wanted, found = (set(re.findall(r"\w+", fold(text))) for text in (title, heading))
    return len(wanted & found) > len(wanted) * 0.7


def _moves_on(page: HtmlElement, notice: str, has_headline: bool) -> bool:
    """A brief can refresh itself later, or carry code that sends some browsers elsewhere."""
    for tag in page.xpath(_REFRESH):
        is_soon = re.match(r"\s*[0-5]?\d(?:\.\d*)?\s*[;,]\s*\S", tag.get("content", ""))
        if is_soon and not (has_headline and tag.getparent().tag == "noscript"):
            return True
    is_bare = not has_headline and page.xpath("count(//a)") < 5
    scripts = page.xpath("//script[string-length() < 200]/text()") if is_bare else []
    return bool(says.MOVING_ON.search(notice)) or any(map(_SCRIPTED_MOVE.search, scripts))


def _is_not_found(page: HtmlElement, headings: list[str], final_url: str) -> bool:
    """By its headings, or in any language by the names in its code."""
    addresses = [final_url, *page.xpath("//link[@rel='canonical']/@href")[:1]]
    names = [
        names_of(page.body),
        *(address.rstrip("/").rpartition("/")[2] for address in addresses),
    ]
    return (
        any(says.NOT_FOUND.search(part) or _404.search(part) for part in headings)
        or any(_ERROR_NAME.search(name.partition("?")[0]) for name in names)
        or bool(page.xpath("//meta[@name='prerender-status-code'][@content > 399]"))
    )


def _is_listing(blocks: list[Block]) -> bool:
    """Whether the text is made of teasers."""
    prose = [block for block in blocks if block.is_prose][:10]
    teasers = [
        block
        for block in prose
        if not block.linked and block.element.xpath(_TEASER_LINK, most=len(block.text) + 200)
    ]
    return len(teasers) >= 3 and sum(b.size for b in teasers) >= sum(b.size for b in prose) * 0.8


def _type_of(page: HtmlElement) -> str:
    return str(page.xpath("string(//meta[@property='og:type']/@content)"))


def _is_above(final_url: str, link: str, page: HtmlElement) -> bool:
    """Whether redirects ended at the front page of the site, or of the article's section."""
    end, start = urlsplit(final_url), urlsplit(link)
    path, asked = end.path.rstrip("/"), start.path.rstrip("/")
    if not (link and final_url) or (path == asked and (end.query or not start.query)):
        return False
    if _FRONT_PAGE.fullmatch(path):
        return not re.search(r"(?i)(?:^|&)(?:p|\w*id|article|story|post)=", end.query)
    is_section = re.fullmatch(r"(?:/[a-z]+(?:-[a-z]+)?){1,2}", path) and not end.query
    return bool(is_section) and asked.startswith(f"{path}/") and _type_of(page) != "article"
