# Every target sets up what it needs, in .venv and node_modules.
# webrtcvad and onnxruntime have no builds for a later Python than that of .python-version.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
# Many tests wait on a socket or a clock, so two fit on each core.
JOBS ?= $(shell expr 2 \* $$(getconf _NPROCESSORS_ONLN))
BIN := .venv/bin
NPM := $(shell command -v npm)

.PHONY: demo install test lint peers

demo: install
	$(BIN)/srr demo $(ARGS)

install: .venv/.installed

# Without npm, the tests that need its packages skip.
test: .venv/.installed-dev $(if $(NPM),node_modules/.package-lock.json)
	$(BIN)/pytest --numprocesses $(JOBS) --dist worksteal $(ARGS)

lint: .venv/.installed-dev .venv/typing node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint
	npm run --silent typecheck

# The benchmarks' peers. Silero's model runs on onnxruntime, so its PyTorch is left out.
peers: .venv/.installed-dev .venv/.installed-peers
	$(BIN)/pip install --quiet --no-deps silero-vad

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and \
		"srr needs Python 3.14 or later. Name one: make PYTHON=python3.14 ...")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ .venv/.installed

.venv/typing: | $(BIN)/pip
	$(BIN)/pip install --quiet --no-deps --no-compile --target $@ 'numpy==2.5.*'

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
