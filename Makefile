PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
BENCHMARKS := $(basename $(notdir $(wildcard benchmarks/[a-z]*.py)))
export SOURCES

.PHONY: run test lint bench bench-stories peers postgresql chromium pgbouncer hugo nginx
.NOTPARALLEL:

run: .venv/installed postgresql
	@$(BIN)/python scripts/first_run.py

test: .venv/installed-dev $(BIN)/wacz .venv/node_modules postgresql chromium pgbouncer hugo nginx
	$(BIN)/pytest -q -n 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

# One missed target must not hide the other figures.
bench:
	$(MAKE) --keep-going $(addprefix bench-,$(BENCHMARKS))

bench-%: .venv/installed-dev postgresql chromium
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m benchmarks $(SHARED) $*

bench-cpu: peers

bench-stories: .venv/semantic/installed postgresql
	.venv/semantic/bin/python -m benchmarks $(SHARED) stories

peers: .venv/installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	@command -v newsboat >/dev/null || sh scripts/install-package.sh newsboat
	@command -v miniflux >/dev/null || [ -x $(BIN)/miniflux ] || sh scripts/fetch-miniflux.sh $(BIN)

postgresql: .venv/installed
	@$(BIN)/python -c 'from aubebot.store.admin.binaries import find; find("initdb")' 2>/dev/null \
		|| [ -n "$$AUBEBOT_DATABASE_URL" -a "$(MAKECMDGOALS)" = run ] \
		|| sh scripts/install-package.sh postgresql

chromium:
	@command -v chromium >/dev/null || sh scripts/install-package.sh chromium

pgbouncer:
	@PATH=$$PATH:/usr/sbin command -v pgbouncer >/dev/null || sh scripts/install-package.sh pgbouncer

nginx:
	@PATH=$$PATH:/usr/sbin command -v nginx >/dev/null || sh scripts/install-package.sh nginx-light

hugo:
	@command -v hugo >/dev/null || sh scripts/install-package.sh hugo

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

# The reference verifier of signed requests. Without Node.js, its one test is skipped.
.venv/node_modules: | $(BIN)/pip
	if command -v npm >/dev/null; then \
		npm install --silent --ignore-scripts --prefix .venv web-bot-auth@0.1.3; fi

# Apart too: once the extra is installed, every grouping loads its model.
.venv/semantic/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(PYTHON) -m venv .venv/semantic
	.venv/semantic/bin/pip install --quiet --disable-pip-version-check --editable '.[semantic]'
	@touch $@
