"""Pages preserved as evidence: the browser, the package, and its verification.

Only `browser`, `relay`, `rendering`, `visit` and `capture` need Playwright. `verification` needs
neither it, Scrapy nor a database.
"""
