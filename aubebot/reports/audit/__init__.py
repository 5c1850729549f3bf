"""Check the record of what was done against the policy that was in force at each request.

Each promise has its own query over the stored rows, in `queries/`, and none asks the middlewares.
"""

from aubebot.reports.audit.findings import Breach, Finding, audit

__all__ = ["Breach", "Finding", "audit"]
