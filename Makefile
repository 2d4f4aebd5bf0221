VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
INSTALLED := $(VENV)/.installed
PYTHON := $(VENV)/bin/python
PYTEST := $(PYTHON) -m pytest -n auto --dist worksteal -ra $(PYTEST_FLAGS)

.PHONY: install demo mirrors test test-slow floors bench ranker left-out lint format

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -d $(VENV) || python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet --editable '.[dev]'
	touch $@

demo: install
	$(PYTHON) -m seeds.demo.tour

mirrors: install
	$(PYTHON) -m seeds.demo.mirror

test: install
	$(PYTEST) -m 'not corpus and not slow'

test-slow: install
	$(PYTEST) -m slow

floors: install
	CORPUS='$(CORPUS)' $(PYTEST) -m corpus

bench: install
	@test -d '$(CORPUS)' || { echo 'Give the labelled corpus: make bench CORPUS=FOLDER'; exit 1; }
	$(PYTHON) -m pip install --quiet --editable '.[bench]'
	$(PYTHON) -m benchmarks.accuracy '$(CORPUS)'
	$(PYTHON) -m benchmarks.listings '$(CORPUS)'
	$(PYTHON) -m benchmarks.correcting '$(CORPUS)'
	$(PYTHON) -m benchmarks.reviewing '$(CORPUS)'
	$(PYTHON) -m benchmarks.long_text '$(CORPUS)'
	$(PYTHON) -m benchmarks.overlapping '$(CORPUS)'
	$(PYTHON) -m benchmarks.speed '$(CORPUS)'
	$(PYTHON) -m benchmarks.merging
	$(PYTHON) -m benchmarks.diffing
	$(PYTHON) -m benchmarks.revisiting
	$(PYTHON) -m benchmarks.workers
	$(PYTHON) -m benchmarks.running

ranker: install
	@test -d '$(CORPUS)' || { echo 'Give the labelled corpus: make ranker CORPUS=FOLDER'; exit 1; }
	$(PYTHON) -m benchmarks.fitting '$(CORPUS)'

left-out: ranker
	$(PYTHON) -m benchmarks.left_out '$(CORPUS)'

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

format: install
	$(VENV)/bin/ruff check --fix .
	$(VENV)/bin/ruff format .
