# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
ifeq ($(OS),Windows_NT)
PYTHON := py -3
BIN := .venv/Scripts
endif

.PHONY: run test check

run: .venv/app
	$(BIN)/python -m newsloom $(ARGS)

test: .venv/dev
	$(BIN)/python -m pytest $(ARGS)

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(None if sys.version_info >= (3, 11) else 'Newsloom needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12')"
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -r requirements.txt
	@echo installed > $@

.venv/dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -e ".[dev]"
	@echo installed > $@
