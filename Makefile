PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# uv installs in a fifth of pip's time. It reads none of pip's settings, so pass on the sources.
SOURCES = $(if $(PIP_INDEX_URL),--default-index $(PIP_INDEX_URL)) \
	$(addprefix --find-links ,$(PIP_FIND_LINKS))
INSTALL = $(BIN)/uv pip install --python $(BIN)/python $(SOURCES)
# PyTorch's usual Linux build brings 3 GB of GPU libraries. Unless sources are named, try its CPU one.
install = $(if $(strip $(SOURCES)),,$(INSTALL) --torch-backend cpu $(1) ||) $(INSTALL) $(1)
PYTEST = $(BIN)/python -m pytest --numprocesses 2 --dist loadfile
PIN = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make pins"
# uv leaves compiling to the first import. Where a container forbids keeping that, every start pays.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all test-servers lint bench probes pins

demo: .venv/installed
	@$(BIN)/python manage.py demo --port $(PORT)

test: .venv/installed
	$(PYTEST)

test-all: .venv/installed-dev
	$(PYTEST) -m ""

test-servers: .venv/installed-dev
	$(PYTEST) -m servers --no-loadscope-reorder tests/servers tests/browser

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.crf_training $(if $(TEXTS),--texts $(TEXTS))
	$(BIN)/python -m benchmarks.crf_likelihood
	$(BIN)/python -m benchmarks.adaptive_reading $(if $(TEXTS),--texts $(TEXTS))
	$(BIN)/python -m benchmarks.alignment
	$(BIN)/python -m benchmarks.essay_ranker
	$(BIN)/python -m benchmarks.essay_analysis
	$(BIN)/python -m benchmarks.essay_jobs $(if $(ESSAYS),--essays $(ESSAYS))
	rm -rf .benchmarks
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.api
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.load

probes: .venv/installed
	$(BIN)/python -m essays.engine.probing.probe_training

pins: .venv/installed-dev
	$(PIN) --extra test --output-file requirements.txt
	$(PIN) --extra dev --constraint requirements.txt --output-file requirements-dev.txt
	sed -i -E '/^(cuda-|nvidia-|triton=)/d' requirements.txt requirements-dev.txt

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Lingauge needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	@echo "Installing the packages into .venv. This happens once." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check $$(grep '^uv==' requirements-dev.txt)
	@$(call install,--requirement requirements.txt)
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	@$(call install,--requirement requirements-dev.txt)
	@touch $@
