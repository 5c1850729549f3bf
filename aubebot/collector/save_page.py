"""Write how a page's request ended, and give the result to the items that wait for it."""

import logging

from aubebot.collector.results import PageMoved, PageRead, PageStopped
from aubebot.line.run import Run
from aubebot.store import exclusions, pages

logger = logging.getLogger(__name__)


def save(run: Run, result: PageRead | PageMoved | PageStopped) -> None:
    with run.db.transaction():
        match result:
            case PageRead():
                _save_read(run, result)
            case PageMoved(fetch=fetch, address=address, hop=hop):
                assert hop.parent_id
                pages.redirect(run.db, fetch.page, hop.page, address, hop.hops, hop.parent_id)
            case PageStopped():
                _save_stop(run, result)


def _save_read(run: Run, read: PageRead) -> None:
    page, article = read.fetch.page, read.article
    exclusions.hold_still(run.db)
    run.exclusions.refresh()  # those that came while the answer was on its way count too
    if target := run.exclusions.covering(page):
        pages.settle(run.db, page, "failed", f"{target} was excluded")
        return
    pages.settle(run.db, page, "page", None, article.text, article.language)
    run.stats.count("pages/page")


def _save_stop(run: Run, stopped: PageStopped) -> None:
    db, fetch, stop = run.db, stopped.fetch, stopped.stop
    status: str = stop.outcome
    if status in ("forbidden", "excluded"):
        status = "disallowed" if status == "excluded" and not fetch.exchange else "failed"
    if fetch.exchange is None:
        if status in ("postponed", "unreached"):
            pages.settle_later(db, fetch.page, stop.reason)
            return
        # An address that one source may not reach can be another's own loopback origin.
        source_id = fetch.source_id if stop.outcome == "forbidden" else None
        pages.turn_down(db, fetch.page, status, stop.reason, source_id)
    elif not stop.transient:
        pages.settle(db, fetch.page, status, stop.reason)
    elif pages.retry_or_settle(db, fetch.page, status, stop.reason):
        status = "to try again"
    run.stats.count(f"pages/{status}")
    logger.info("%s: %s (%s)", fetch.page, status, stop.reason)
