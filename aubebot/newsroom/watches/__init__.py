"""Telling people of what their watches found, and the operator of problems."""
