PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay in one worker, so that they share its fixtures. WORKERS=0 runs in one process.
WORKERS ?= 2
PYTEST := $(BIN)/pytest -n $(WORKERS) --dist loadfile

.PHONY: run quick test lint bench

run: .venv/app-installed
	$(BIN)/streamlit run app.py $(ARGS)

quick: .venv/dev-installed
	$(PYTEST) -m 'not slow and not browser' $(ARGS)

test: .venv/dev-installed
	$(PYTEST) $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mvbounds needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/dev-installed: pyproject.toml requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r requirements-dev.txt -e '.[dask,dev]'
	touch $@
