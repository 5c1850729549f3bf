"""Check the record of what was done against the policy that was in force at each request.

Nothing here asks the crawler: each promise has its own query, in `queries/`, over the stored rows.
"""

from aubebot.audit.findings import Breach, Finding, audit

__all__ = ["Breach", "Finding", "audit"]
