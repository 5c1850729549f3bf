"""What stands around and inside an article without being part of it."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree
from lxml.html import HtmlElement

from aubebot.reading.articles.column import main_column, sizes_by_element
from aubebot.reading.blocks import blocks_of, is_hidden, names_of, word_set

_NEVER_TEXT = word_set(
    "head script style template svg iframe select textarea button input video audio object canvas "
    "figcaption"
)
_MARGIN_TAGS = word_set("nav aside footer form dialog noscript menu figure")
_MARGIN_ROLES = word_set("navigation complementary contentinfo dialog alertdialog tooltip search")
_MARGIN_NAMES = word_set(
    "ad ads advert advertisement advertising sponsor promo promotion banner outbrain taboola "
    "nav navbar navigation menu breadcrumb breadcrumbs pagination pager toolbar footer sidebar "
    "share shares sharing sharedaddy sharebar newsletter signup subscribe subscription cta "
    "related relatedposts recommended recommendations recirc trending popular readmore "
    "caption credit credits gallery slideshow carousel byline author bio timestamp tags "
    "cookie cookies consent gdpr modal popup tooltip popover rollover hovercard copyright "
    "disclaimer noprint nocontent"
)
_COMMENT_NAMES = word_set("comment comments commentlist disqus kommentare commentaires comentarios")
_UNSEEN_CLASSES = word_set("hidden hide sr-only visually-hidden visuallyhidden screen-reader-text")
# A class such as has-sidebar or tag-cookies describes the article. It does not name a box.
_DESCRIPTION = re.compile(r"(?:has|with|no|is|tag|category|topic|format|section)[-_A-Z]")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def remove_clutter(page: HtmlElement) -> None:
    """Take out the boxes that are named or marked as something other than the article."""
    _empty(list(page.iter(*_NEVER_TEXT)))
    body = page.find("body")
    spared = _wrappers(body)
    walk = etree.iterwalk(body, events=("start",))
    next(walk)
    clutter = []
    for _, element in walk:
        kind = _kind_of(element)
        if kind and (element not in spared or (kind == "comments" and _is_thread(element))):
            clutter.append(element)
            walk.skip_subtree()
    _empty(clutter)


def _empty(elements: list[HtmlElement]) -> None:
    """Removing them would leave text in pieces, which lxml joins in quadratic time."""
    for element in elements:
        element.clear(keep_tail=True)
        if element.tag in ("button", "input", "noscript"):  # these would split a sentence
            element.tag = "span"


def _wrappers(body: HtmlElement) -> set[HtmlElement]:
    """The elements that may hold the article. Layouts give them names like `sidebar` too."""
    prose = [block for block in blocks_of(body) if block.is_prose]
    sizes = sizes_by_element(prose)
    wrappers = {element for element, size in sizes.items() if size > sizes[body] * 0.4}
    column = sizes_by_element(main_column(prose, least_share=0.4))
    wrappers.update(box for box, size in column.items() if size > max(400, column[body] * 0.1))
    for landmark in body.xpath("(.//h1)[1] | (.//main)[1] | (.//*[@itemprop='articleBody'])[1]"):
        wrappers.update(box for box in landmark.iterancestors() if sizes[box] > 200)
    return wrappers


def _is_thread(element: HtmlElement) -> bool:
    """Readers' comments can outweigh the article. An opinion column can be named `comment`."""
    if element.find(".//h1") is not None:
        return False
    inner = islice(element.iterdescendants("div", "li", "ol", "ul", "article", "p"), 50)
    is_plural = "comments" in names_of(element).lower().split()
    return is_plural or any(_kind_by_name(names_of(box)) == "comments" for box in inner)


def _kind_of(element: HtmlElement) -> str | None:
    if element.tag in ("main", "code") or element.get("itemprop") == "articleBody":
        return None
    if kind := _kind_by_name(names_of(element)):
        return kind if not _is_running_text(element, kind) else None
    if element.tag == "figure" and element.xpath(".//table | .//blockquote | .//pre"):
        return None
    is_margin = element.tag in _MARGIN_TAGS or element.get("role") in _MARGIN_ROLES
    return "margin" if is_margin or is_hidden(element) else None


def _is_running_text(element: HtmlElement, kind: str) -> bool:
    """A few words of a sentence, whatever their class: a name, a term with a tooltip, some code."""
    if kind == "unseen" or element.tag not in ("a", "span", "em", "strong", "abbr"):
        return False
    is_in_sentence = next(element.iterancestors("p", "pre"), None) is not None
    return is_in_sentence and (
        bool((element.tail or "").strip()) or element.tag == "a" or kind == "comments"
    )


@lru_cache(maxsize=1024)
def _kind_by_name(names: str) -> str | None:
    classes = [name for name in names[:500].split() if not _DESCRIPTION.match(name)]
    if _UNSEEN_CLASSES.intersection(classes) and ":" not in names:  # as in "hidden md:block"
        return "unseen"
    parts = {part.lower() for part in _NAME_PART.findall(" ".join(classes))}
    if parts & _COMMENT_NAMES:
        return "comments"
    return "margin" if parts & _MARGIN_NAMES else None
