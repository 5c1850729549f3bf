"""The scripts that run in the browser."""
