"""Where a capture ends. docs/provena.md states them, and each package records them."""

from aubebot.common.limits import MIB

JOB_PAGES = 1000
JOB_SECONDS = 12 * 3600
CRAWL_DELAY_SECONDS = 3600

DOCUMENT_BYTES = 128 * MIB  # an address that the job names, such as a PDF
RESOURCE_BYTES = 32 * MIB  # anything that the browser is given
PAGE_BYTES = 256 * MIB
PAGE_OMISSIONS = 2000

# A job can change these two.
PAGE_SECONDS = 120
PAGE_REQUESTS = 500

POLL_SECONDS = 1  # between two requests of a page that polls one address

PAGE_PIXELS = (4000, 30_000)  # of the page or of a panel, in CSS pixels
PANELS = 40
DOM_FILE_BYTES = 128 * MIB  # the images, fonts and styles inside dom.html
SNAPSHOT_SECONDS = 60
