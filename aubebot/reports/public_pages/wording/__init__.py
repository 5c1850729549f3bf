"""The robot's page, one file a language."""
