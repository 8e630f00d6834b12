PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: install repro test lint docs

install: .venv/installed

repro: install
	.venv/bin/dvc repro

# A process for each core, with one thread each. A file's tests share their costly fixtures.
test: install
	OMP_NUM_THREADS=1 FILMGRAMMAR_CORES=1 .venv/bin/python -m pytest \
		--numprocesses logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache --no-logo

docs: install
	.venv/bin/python docs/commands.py > docs/commands.md

.venv/installed: pyproject.toml requirements.txt
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable '.[dev]'
	touch $@
