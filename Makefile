PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay in one worker, so that they share its fixtures. WORKERS=0 runs in one process.
WORKERS ?= 2
# A worker that dies ends the run, since a new one would only repeat the test that hung.
# Files go in the order of their names, so the long audits and browser tests come first.
IN_WORKERS := -n $(WORKERS) --dist loadfile --no-loadscope-reorder --max-worker-restart 0
# Tests start many processes, and without cached bytecode each would compile the package again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest $(IN_WORKERS)

.PHONY: run quick test test-newest lint bench

run: .venv/app-installed
	$(BIN)/streamlit run app.py $(ARGS)

quick: .venv/dev-installed
	$(PYTEST) -m 'not slow and not browser' $(ARGS)

test: .venv/dev-installed
	$(PYTEST) $(ARGS)

# What a user gets from `pip install .` today: the newest Python and libraries, with no pins.
NEWEST_TESTS := tests/stored tests/models tests/training tests/checks
test-newest:
	bash scripts/newest_environment.sh .venv-newest
	.venv-newest/bin/python -m pytest $(IN_WORKERS) $(NEWEST_TESTS) $(ARGS)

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
