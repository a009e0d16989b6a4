PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOCCERHA := $(BIN)/soccerha
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

STUDIES := $(subst _,-,$(patsubst soccer_ha/studies/%/study.py,%,$(wildcard soccer_ha/studies/*/study.py)))
NBA_FOULS ?= $(wildcard ../shared/samples/nba_team_fouls.csv)

ifneq ($(wildcard ../shared/mirror),)
export SOCCERHA_MIRROR ?= $(abspath ../shared/mirror)
endif

.PHONY: all install install-dev demo sensitivity studies calibrate bench bench-run quick test check docs rough lint constraints
.NOTPARALLEL:

all: $(VENV)/.installed
	$(SOCCERHA) run

install: $(VENV)/.installed

install-dev: $(VENV)/.installed-dev

demo: $(VENV)/.installed
	$(SOCCERHA) demo

# The λ3 variants that the paper does not tabulate.
sensitivity: all
	$(SOCCERHA) fit --outcome goals --covariance
	$(SOCCERHA) fit --outcome yellow-cards --no-covariance
	$(SOCCERHA) report

# About a minute on two cores. It leaves out the tests that need Stan or ../shared, those of the studies, and any
# other that is marked slow.
quick: $(VENV)/.installed-dev
	$(PYTEST) -m 'not stan and not slow and not reproduction and not rough'

test: $(VENV)/.installed-dev
	$(PYTEST)

# Compare the outputs of `make all` with the paper and with independent fits.
check: $(VENV)/.installed-dev all
	$(PYTEST) -m reproduction

docs: all
	mkdir -p docs/results
	for spec in published revised; do for n in 2 4 5; do \
		cp outputs/$$spec/table$$n.md docs/results/$$spec-table$$n.md; done; done
	cp outputs/specifications.png outputs/revised/pooled.md outputs/published/figure1.png docs/results/
	$(BIN)/python docs/list_options.py

rough: $(VENV)/.installed-dev
	$(BIN)/pytest -m rough

studies: $(VENV)/.installed
	$(SOCCERHA) study factors $(addprefix --nba-fouls ,$(NBA_FOULS))
	for study in $(filter-out factors,$(STUDIES)); do $(SOCCERHA) study $$study || exit; done
	if [ -d outputs/fits ]; then $(SOCCERHA) report; fi

calibrate: $(VENV)/.installed
	$(BIN)/python -m benchmarks.calibration

bench: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks

# One part of `make bench`: `soccerha run` beside the last release's.
bench-run: $(VENV)/.installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.release the_paper

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Pin today's versions for every supported Python. Needs uv.
constraints:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate --no-header \
		pyproject.toml --output-file constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "soccerha needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q soccer_ha
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q soccer_ha
	touch $(VENV)/.installed $@
