PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo run test lint bench docs screenshots

demo: .venv/demo-ready
	@$(BIN)/darkpowers demo

run: .venv/run-ready
	@$(BIN)/darkpowers run

test: .venv/dev-ready
	$(BIN)/pytest --quiet --numprocesses 4 --dist worksteal $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-ready
	$(BIN)/python -m bench $(ARGS)

docs: .venv/dev-ready
	$(BIN)/python -m tests.reference

screenshots: .venv/dev-ready
	$(BIN)/python -m tests.screenshots $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[postgres]'
	@touch $@

.venv/%-ready: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	@touch $@
