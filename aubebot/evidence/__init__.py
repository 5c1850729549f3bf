"""Pages preserved as evidence: the browser, the package, and its verification.

A capture needs Playwright. `verification` needs neither it, Scrapy nor a database.
"""
