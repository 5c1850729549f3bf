"""A web page, decoded and parsed once for all who read it."""

from lxml import html
from w3lib.encoding import html_to_unicode


def parse_page(body: bytes, content_type: str) -> html.HtmlElement:
    _, text = html_to_unicode(content_type, body)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True)
    return html.document_fromstring(text.encode(errors="replace") + b"<p>", parser)
