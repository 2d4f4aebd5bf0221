VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
INSTALLED := $(VENV)/.installed

.PHONY: install test test-slow lint format

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -d $(VENV) || python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable '.[dev]'
	touch $@

test: install
	pytest -n auto -m 'not corpus and not slow'

test-slow: install
	pytest -m slow

lint: install
	ruff check .
	ruff format --check .
	mypy
	lint-imports

format: install
	ruff check --fix .
	ruff format .
