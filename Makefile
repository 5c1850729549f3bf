PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
export SOURCES

.PHONY: run test lint bench postgresql chromium

run: .venv/installed postgresql
	@$(BIN)/python scripts/first_run.py

test: .venv/installed-dev $(BIN)/wacz postgresql chromium
	$(BIN)/pytest -q -n 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: .venv/installed-dev postgresql chromium
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	@command -v newsboat >/dev/null || sh scripts/install-package.sh newsboat
	$(BIN)/python -m benchmarks $(SHARED) $(ONLY)

postgresql: .venv/installed
	@$(BIN)/python -c 'from aubebot.store.binaries import find; find("initdb")' 2>/dev/null \
		|| [ -n "$$AUBEBOT_DATABASE_URL" -a "$(MAKECMDGOALS)" = run ] \
		|| sh scripts/install-package.sh postgresql

chromium:
	@command -v chromium >/dev/null || sh scripts/install-package.sh chromium

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "AubeBot needs Python 3.11.")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/install-package.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@

# In an environment of its own: Scrapy would import its dependencies if they were in ours.
$(BIN)/wacz: | $(BIN)/pip
	$(PYTHON) -m venv .venv/wacz
	.venv/wacz/bin/pip install --quiet --disable-pip-version-check wacz
	ln -sf ../wacz/bin/wacz $@
