"""The policy: one file that drives the crawler, writes its public page and audits its record."""

from aubebot.policy.loading import load_policy
from aubebot.policy.model import Policy

__all__ = ["Policy", "load_policy"]
