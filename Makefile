PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint format

setup: .venv/.installed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/python examples/demo.py outputs/demo.png

# spaCy's English model is not on PyPI: it comes from conda-forge if micromamba is here, and else from its makers.
.venv/.english: .venv/.installed
	if command -v micromamba > /dev/null; then \
		rm -rf .venv/english && \
		micromamba create -qy -p "$(CURDIR)/.venv/english" -c conda-forge --no-deps "spacy-model-en_core_web_sm=3.8" && \
		cp -r $$(find .venv/english -maxdepth 4 -name 'en_core_web_sm*' -prune) .venv/lib/python*/site-packages/; \
	else $(BIN)/python -m spacy download en_core_web_sm; fi
	touch $@

test: .venv/.english
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: setup
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy

format: setup
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
