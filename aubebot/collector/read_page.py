"""A page's answer, as what is to be stored of it."""

from functools import partial

from scrapy.http import Response

from aubebot.collector.entries import is_image
from aubebot.collector.results import PageMoved, PageRead
from aubebot.common.url_keys import page_key
from aubebot.line.fetch import PageFetch, Stop
from aubebot.line.redirects import next_hop
from aubebot.line.run import Run
from aubebot.reading.articles.article import read_article
from aubebot.store.backlog import WaitingPage


async def page_read(run: Run, response: Response, fetch: PageFetch, page: WaitingPage) -> PageRead:
    """Raises Stop."""
    reader = partial(
        read_article, title=page.title, summary=page.summary, link=page.link, final_url=response.url
    )
    return PageRead(fetch, await run.sandbox.read_page(response, reader))


def page_moved(response: Response, fetch: PageFetch) -> PageMoved:
    """Raises Stop if the redirect is not to be followed."""
    address, hop = next_hop(response, fetch)
    hop.page = page_key(address)
    if hop.page == fetch.page and address in (fetch.page, response.url):
        raise Stop("failed", "the page redirects to itself")
    if is_image(address):
        raise Stop("failed", "the page redirects to an image, and the robot fetches none")
    return PageMoved(fetch, address, hop)
