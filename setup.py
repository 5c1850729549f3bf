"""scrapyd-deploy builds its egg by running this file. pyproject.toml describes the package."""

from setuptools import setup

setup()
