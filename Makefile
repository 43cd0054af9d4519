PYTHON ?= python3
# `make demo TORCH=torch` takes the newest release instead.
TORCH ?= torch==2.13.0
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet

.PHONY: demo test lint benchmark

demo: .venv/demo.stamp
	$(BIN)/sumcomp summarize examples/flood --words 60
	@echo
	$(BIN)/sumcomp compress examples/flood/4-wire.txt --ratio 0.6 --show-cuts
	@echo
	$(BIN)/sumcomp summarize examples/flood-ja --chars 120 --no-compress

test: lint
	$(BIN)/python -m pytest

lint: .venv/dev.stamp
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy

benchmark: .venv/dev.stamp
	$(BIN)/python -m benchmarks.run

.venv/base.stamp:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("sumcomp needs Python 3.11 or newer; try make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --upgrade pip
	$(INSTALL) '$(TORCH)'
	@touch $@

.venv/demo.stamp: .venv/base.stamp pyproject.toml
	$(INSTALL) --editable '.[files,ja]'
	@touch $@

.venv/dev.stamp: .venv/base.stamp pyproject.toml
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/demo.stamp
