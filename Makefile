PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint bench

demo: $(VENV)/.installed
	$(BIN)/trundle batch three-way circuit

test: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 8

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/batch.py
	$(BIN)/python benchmarks/tracks.py
	$(BIN)/python benchmarks/sketches.py
	$(BIN)/python benchmarks/window.py
	$(BIN)/python -m pip install --quiet --no-deps -r benchmarks/rivals.txt
	$(BIN)/python benchmarks/sliding.py
	$(BIN)/python benchmarks/pipes.py
	$(BIN)/python benchmarks/covering.py

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Trundle needs Python 3.11 or later: try make PYTHON=python3.11')"
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ $(VENV)/.installed
