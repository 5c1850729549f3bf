"""Limits that protect the robot from a server. docs/promises.md lists them."""

MIB = 1024 * 1024

FEED_BYTES = 32 * MIB
PAGE_BYTES = 10 * MIB
# A longer robots.txt or error page is cut here, not refused.
ROBOTS_BYTES = 1 * MIB
ERROR_PAGE_BYTES = 1 * MIB
HEADER_BYTES = 256 * 1024
ADDRESS_CHARS = 2048
REDIRECTS = 5
SITEMAPS_PER_READ = 5  # of those that an index lists
CONNECT_SECONDS = 10
DECODING_SECONDS = 2  # of CPU, for one body
COMPRESSED_STREAMS = 10_000  # in one body, such as the members of a gzip file
SUMMARY_CHARS = 600
