PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint wheel results

demo: $(VENV)/.installed
	$(BIN)/evofuzzy experiment example:diabetes example:friedman \
		--methods additive,memetic,ha-paes,linear,tree,boosting --out runs/demo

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
	venv/bin/evofuzzy fit example:diabetes --out model; \
	venv/bin/evofuzzy predict model example:diabetes > predictions.csv; \
	venv/bin/evofuzzy export model model.c

# Makes the tables and figures of results/ again. If it is stopped, it goes on where it was.
results: $(VENV)/.installed-dev
	set -e; for study in results/studies/*.toml; do \
		$(BIN)/evofuzzy experiment --config $$study --out runs/results/$$(basename $$study .toml); \
	done
	$(BIN)/python -m benchmarks.publish runs/results

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
