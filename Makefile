PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint wheel

demo: $(VENV)/.installed
	$(BIN)/evofuzzy experiment example:diabetes example:friedman \
		--methods memetic,ha-paes,linear,tree,boosting --out runs/demo

test: $(VENV)/.installed-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs a wheel outside the checkout, and runs the main job from it.
wheel:
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(PYTHON) -m venv "$$scratch/venv"; \
	"$$scratch/venv/bin/pip" wheel --quiet --no-deps --wheel-dir "$$scratch" .; \
	cd "$$scratch"; venv/bin/pip install --quiet evofuzzy-*.whl; \
	venv/bin/evofuzzy fit example:diabetes --method ha-paes --no-holdout --out model; \
	venv/bin/evofuzzy export model model.c

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
