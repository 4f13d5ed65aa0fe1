# Each target makes the environment it needs, from Python 3.11+ alone.
PYTHON ?= python3
# For the command that a target runs: make serve FLAGS="--port 9000"
FLAGS ?=

SERVE := .venv-serve
DEV := .venv

.PHONY: help serve test lint format check-deploy bench clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-13s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

serve: $(SERVE)/installed ## Serve the bundled model on 127.0.0.1:8000; installs no torch
	@exec $(SERVE)/bin/hyans serve $(FLAGS)

test: $(DEV)/installed ## Run the tests
	$(DEV)/bin/pytest --ignore=tests/deploy $(FLAGS)

lint: $(DEV)/installed ## Check style, types and the import rules
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports --no-logo

format: $(DEV)/installed ## Sort imports and format the code
	$(DEV)/bin/ruff check --select I --fix .
	$(DEV)/bin/ruff format .

check-deploy: $(DEV)/installed ## Check deploy/ against real Kubernetes, Compose and Prometheus
	$(DEV)/bin/pytest tests/deploy $(FLAGS)

bench: $(DEV)/bench-installed ## Measure speed beside YAKE and KeyBERT: make bench FLAGS=records.jsonl
	$(DEV)/bin/python -m benchmarks $(FLAGS)

clean: ## Remove the environments
	rm -rf $(SERVE) $(DEV)

# $(call install,ENVIRONMENT,REQUIREMENT). The stamp comes last, so a broken install is retried.
define install
@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("hyans needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
@test -x $(1)/bin/pip || $(PYTHON) -m venv $(1)
$(1)/bin/pip install --quiet --constraint constraints.txt --editable '$(2)'
@touch $@
endef

$(SERVE)/installed: pyproject.toml constraints.txt
	$(call install,$(SERVE),.)

$(DEV)/installed: pyproject.toml constraints.txt
	$(call install,$(DEV),.[dev])

$(DEV)/bench-installed: $(DEV)/installed
	$(call install,$(DEV),.[bench])
