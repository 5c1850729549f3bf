"""A paywall in any language: the text stops short, and a locked box stands where it stops."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, islice, takewhile

from lxml import etree
from lxml.html import HtmlElement

from aubebot.reading.blocks import Block, is_hidden, names_of
from aubebot.reading.walls import wall_wording as says

# Code is written in English whatever the page's language, with a few local words for a subscriber.
_WALL_NAME = re.compile(
    r"(?i)(?<!no[-_])(?:pay|reg|login|subscri\w{3,5}|content|premium)[-_]?(?:wall|barrier|gate|lock)"
    r"|plus-?teaser|betalvagg|maksumuuri|betaalmuur"
)
LOCK_NAME = re.compile(
    r"(?i)(?<![a-z])(?:(?:pad)?lock(?:ed|er)?|unlock|gated?|restricted"
    r"|(?:member|subscriber)s?[-_]?only)(?![a-z])"
)
_PAID_NAME = re.compile(r"(?i)premium|(?<![a-z])paid")
_VEILED_NAME = re.compile(r"(?i)blur|obfuscat|scrambled")
_OFFER_NAME = re.compile(
    r"(?i)premium|subscri|suscri|(?<![a-z])(?:abo(?!u|r|v)|offer|offre|piano|poool|assin[ae])"
    r"|abbona|p[rř]edplat|pr[ei]numer|elofizet|tilaa|checkout|membership|pricing"
)
_LOG_IN = re.compile(r"(?i)log[-_]?in|sign[-_]?in|connexion|anmeld|prihlas|logowanie")
_OTHER_SERVICE = re.compile(
    r"(?i)newsletter|comment|donat|spende|mailchimp|push|cookie|consent|youtube"
)
_CURRENCY = r"(?:[€$£¥₹₺₽₴₩₪円元원]|\b(?:kč|zł|kr|ft|lei|chf|eur|usd|czk|pln|tl|руб|грн|лв)\b)"
_PRICE = re.compile(rf"(?i)\d(?:[,.]-)? ?{_CURRENCY}|{_CURRENCY}\.? ?\d")
_CAPTION = re.compile(r"(?i)caption|credit|foto|photo|author|byline|subtitle")
# Plain words to the end. Thai is left out, as it ends its sentences without a mark.
_MID_SENTENCE = re.compile(
    r" [^\s:_@|/]+ (?:\w['’])?[^\W\d_A-Z\u0e00-\u0eff]+[,-]?$"
    r"| [a-z]+ [A-Z][a-z]+$"  # a German noun, where two capitals would be a name
    r"|[、，。] ?\w+$"
    r"| [\u0900-\u0963]+$"  # Devanagari, whose vowel signs are no letters to \w
)
_ELLIPSIS = re.compile(r"(?:…|\.\.\.)[\])»”\" ]*$")

# The most characters in an article that was cut, in a wall, and in a wall's own paragraphs.
_SHORT, _BOX, _PITCH = 1500, 1200, 350
_BLOCKS = 80  # after the headline. A text that was cut ends early.


def breaks_off(block: Block) -> bool:
    """At an ellipsis or in mid-sentence. A credit or an address has no full stop either."""
    if _ELLIPSIS.search(block.text[-12:]):
        return True
    is_running_text = not (block.linked or _CAPTION.search(names_of(block.element)))
    return is_running_text and bool(_MID_SENTENCE.search(block.text[-60:]))


def locked_box_signal(
    blocks: list[Block], can_hold_wall: Callable[[Block], bool], is_teaser: Callable[[Block], bool]
) -> str | None:
    headlines = [n for n, block in enumerate(blocks) if block.element.tag == "h1"]
    start = next((n for n in headlines if not blocks[n].linked), headlines[0] if headlines else 0)
    lines = [b for b in blocks[start : start + _BLOCKS] if can_hold_wall(b) and not _is_veiled(b)]
    read, column = 0, None
    for number, block in enumerate(lines):
        if _heads_teaser(block) and read:
            break  # a teaser's text breaks off by design
        # The cut can leave only a few words of the last paragraph.
        is_rest = block.element.tag == "p" and block.element.getparent() is column
        if not (_is_paragraph(block) or (is_rest and not block.linked and breaks_off(block))):
            continue
        read, column = read + block.size, block.element.getparent()
        is_broken = breaks_off(block)
        if read > _SHORT * (3 if is_broken else 1):
            continue
        boxes, rest = _boxes_after(block.element, lines[number + 1 :])
        signs = set().union(*map(_signs, boxes))
        # A brief can be followed by an offer too, so a text that ends well needs more signs.
        needed = (1 if read <= _SHORT else 2) if is_broken else 4 if "paid" in signs else 5
        is_offer = len(signs - {"action"}) >= needed and not signs <= {"paid", "offer"}
        is_wall = is_offer or "lock" in signs or {"wall"} < signs
        if is_wall and not _goes_on(block, rest) and not (is_broken and is_teaser(block)):
            return "the text stops short at a locked box"
    return None


def _is_paragraph(block: Block) -> bool:
    return block.is_prose and block.size >= 80 and block.element.tag in ("p", "div", "section")


def _is_veiled(block: Block) -> bool:
    """The paid part can be in the page, where no reader can make it out."""
    boxes = islice((block.element, *block.element.iterancestors()), 3)
    return block.is_prose and any(is_hidden(b) or _VEILED_NAME.search(names_of(b)) for b in boxes)


def _heads_teaser(block: Block) -> bool:
    is_heading = block.element.tag in ("h2", "h3", "h4") or "title" in names_of(block.element)
    return is_heading and block.linked > 30


def _boxes_after(last: HtmlElement, lines: list[Block]) -> tuple[list[HtmlElement], list[Block]]:
    """The small boxes that come right after a paragraph, and the lines after those."""
    around = {last, *last.iterancestors()}

    def box_of(line: Block) -> HtmlElement:
        path = (line.element, *line.element.iterancestors())
        return next(box for box in path if box in around or box.getparent() in around)

    boxes: list[HtmlElement] = []
    taken: list[Block] = []
    for box, group in islice(groupby(lines, box_of), 5):
        own = list(group)
        # Free pages wrap their own text in boxes named `paywall`.
        prose = [line.size for line in own if _is_paragraph(line)]
        is_text = sum(prose) > _PITCH or (box.tag == "p" and prose and not own[0].linked)
        is_elsewhere = box in around or (boxes and box.getparent() is not boxes[0].getparent())
        is_big = sum(line.size for line in (*taken, *own)) > _BOX
        if is_text or is_elsewhere or is_big or any(map(_heads_teaser, own)):
            break
        taken += own
        boxes.append(box)
    return boxes, lines[len(taken) :]


def _signs(box: HtmlElement) -> set[str]:
    """What a box shows of being a lock or an offer."""
    parts = list(islice(_shown(box), 200))
    names = " ".join(map(_code_names, parts))
    links = " ".join(part.get("href") or part.get("action") or "" for part in parts)
    text = " ".join(f"{part.text or ''} {part.tail or ''}" for part in parts).lower()
    fields = {part.get("type") for part in parts}
    is_wall = _WALL_NAME.search(names)
    is_mailing_list = "email" in fields and "password" not in fields
    if not is_wall and (is_mailing_list or _OTHER_SERVICE.search(f"{names} {links} {text}")):
        return set()
    signs = {
        "wall": is_wall,
        "lock": (LOCK_NAME.search(names) or "🔒" in text) and _speaks(box),
        "paid": _PAID_NAME.search(names),
        "action": any(part.tag in ("a", "button", "input") for part in parts),
        "price": _PRICE.search(text) or says.PAY.search(text),
        "offer": _OFFER_NAME.search(names),
        "link to an offer": _OFFER_NAME.search(links),
        "login": _LOG_IN.search(links) or says.ALREADY_PAYING.search(text),
        "password": "password" in fields,
    }
    return {name for name, is_there in signs.items() if is_there}


def _code_names(part: HtmlElement) -> str:
    """With the file or symbol that an icon shows."""
    icon = part.get("href") or part.get("xlink:href") if part.tag == "use" else part.get("src")
    icon = icon.rpartition("/")[2] if icon and (part.tag == "use" or ".svg" in icon) else ""
    flags = [key for key in part.attrib if _WALL_NAME.search(key)]
    return " ".join([names_of(part), part.get("data-testid", ""), icon, *flags])


def _speaks(box: HtmlElement) -> bool:
    """Whether it says or offers something. A padlock on a mere link marks another article."""
    own_words = "".join(box.xpath(".//text()[not(ancestor::a)]")).strip()
    return bool(own_words) or any(map(_OFFER_NAME.search, box.xpath(".//@href")))


def _shown(box: HtmlElement) -> Iterator[HtmlElement]:
    """Without what is hidden, or is an empty slot that a script may never fill."""
    walk = etree.iterwalk(box, events=("start",))
    for _, part in walk:
        is_slot = part.tag == "div" and not len(part) and not (part.text or "").strip()
        if is_slot or is_hidden(part) or part.tag in ("script", "style", "template", "dialog"):
            walk.skip_subtree()
        else:
            yield part


def _is_paid_part(box: HtmlElement, opening: HtmlElement) -> bool:
    return box is not opening and box.tag != "body" and bool(_PAID_NAME.search(names_of(box)))


def _goes_on(last: Block, rest: list[Block]) -> bool:
    """Whether the article's text resumes. After a standfirst it does so in another box."""
    paragraphs = list(filter(_is_paragraph, takewhile(lambda b: b.linked < 30 or b.is_prose, rest)))
    parent = last.element.getparent()
    paragraphs = [b for b in paragraphs if not _is_paid_part(b.element.getparent(), parent)]
    is_resumed = any(b.element.tag == "p" and b.element.getparent() is parent for b in paragraphs)
    return is_resumed or sum(block.size for block in paragraphs[:4]) > 400
