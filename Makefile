# Each target makes the environment it needs, from Python 3.11 to 3.14 alone.
PYTHON ?= python3
# For the command that a target runs: make serve FLAGS="--port 9000"
FLAGS ?=

SERVE := .venv-serve
GPU := .venv-gpu
DEV := .venv

.PHONY: help serve test lint format check-deploy check-gpu bench clean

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

check-gpu: $(GPU)/installed ## Compare an NVIDIA GPU's phrases and speed with the CPU's
	@$(GPU)/bin/python -m benchmarks.speed.gpu $(FLAGS)

bench: $(DEV)/bench-installed ## Measure speed beside YAKE and KeyBERT: make bench FLAGS=records.jsonl
	$(DEV)/bin/python -m benchmarks $(FLAGS)

clean: ## Remove the environments
	rm -rf $(SERVE) $(GPU) $(DEV)

# $(call install,ENVIRONMENT,REQUIREMENT[,PIP FLAGS]). The stamp comes last, so a broken install is retried.
define install
@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("hyans needs Python 3.11 to 3.14: make PYTHON=python3.12 ...")'
@test -x $(1)/bin/pip || $(PYTHON) -m venv $(1)
$(1)/bin/pip install --quiet --constraint constraints.txt $(3) --editable '$(2)'
@touch $@
endef

$(SERVE)/installed: pyproject.toml constraints.txt
	$(call install,$(SERVE),.)

$(GPU)/installed: pyproject.toml constraints.txt constraints-cuda.txt
	$(call install,$(GPU),.[cuda],--constraint constraints-cuda.txt)

$(DEV)/installed: pyproject.toml constraints.txt
	$(call install,$(DEV),.[dev])

$(DEV)/bench-installed: $(DEV)/installed
	$(call install,$(DEV),.[bench])
