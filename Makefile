# Every target sets up what it needs, in .venv and node_modules.
# webrtcvad and onnxruntime have no builds for a later Python than that of .python-version.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
# Many tests wait on a socket or a clock, so two fit on each core.
JOBS ?= $(shell expr 2 \* $$(getconf _NPROCESSORS_ONLN))
BIN := .venv/bin
# The tests start srr hundreds of times. Without cached bytecode, each start takes twice as long.
unexport PYTHONDONTWRITEBYTECODE
NPM := $(shell command -v npm)

.PHONY: demo install test lint peers detector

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

# Retrains the speech detector, in about an hour and with 4 GB in $(EXAMPLES). Each round is a number
# of updates and a learning rate, and its first stage calibrates the examples for the next.
EXAMPLES ?= .venv/vad-examples
detector: .venv/.installed-dev .venv/.installed-train-vad
	mkdir -p $(EXAMPLES)/meetings
	$(BIN)/python -m benchmarks.vad_training.examples simulate $(EXAMPLES)/meetings 0 4000
	set -e; for round in "1500 3e-3" "7000 2.5e-3" "17000 2e-3" "11500 1.3e-3"; do \
		$(BIN)/python benchmarks/vad_training/fit.py $(EXAMPLES)/meetings $(EXAMPLES)/network.npz $$round; \
		$(BIN)/python -m benchmarks.vad_training.examples calibrate $(EXAMPLES)/meetings $(EXAMPLES)/network.npz; \
	done
	cp $(EXAMPLES)/network.npz srr/frontend/vad/network.npz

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
