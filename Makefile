PYTHON ?= python3
JOBS ?= 4
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := uv pip compile --quiet --universal --generate-hashes --no-header --python-version 3.11 pyproject.toml

# Loading Django's settings makes a data folder, which a check should not leave in the home folder.
SCRATCH_STORE := COREATLAS_DATA_DIR=.venv/scratch-store
SCHEMA := $(SCRATCH_STORE) $(BIN)/python manage.py spectacular --validate --fail-on-warn

.PHONY: run demo test test-faults test-lab bench fuzz check check-frontend bundle schema lock

run: .venv/.runtime
	$(BIN)/coreatlas serve $(ARGS)

demo: .venv/.runtime
	$(BIN)/coreatlas serve --demo 200 $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses $(JOBS) --dist loadgroup --no-loadscope-reorder $(ARGS)

test-faults: .venv/.dev
	$(BIN)/python -m pytest -m faults tests/faults $(ARGS)

test-lab: .venv/.dev
	tests/lab/run $(ARGS)

bench: .venv/.dev
	.ci/install promtool prometheus-node-exporter redis-server initdb chromium
	$(BIN)/python -m benchmarks $(ARGS)

fuzz: .venv/.dev
	tests/fuzz/run $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(SCRATCH_STORE) $(BIN)/mypy
	$(SCRATCH_STORE) $(BIN)/python manage.py makemigrations --check --dry-run
	$(SCHEMA) | diff -q - docs/openapi.yaml >/dev/null || { echo "The schema is stale: run make schema." >&2; exit 1; }

check-frontend: frontend/node_modules/.package-lock.json
	cd frontend && npm run lint && npm run typecheck && npm test
	built=$$(mktemp -d) && trap 'rm -rf "$$built"' EXIT && \
		(cd frontend && npm run build -- --outDir "$$built") && \
		{ diff -rq "$$built" dashboard/web/static || { echo "The bundle is stale: run make bundle." >&2; exit 1; }; }

bundle: frontend/node_modules/.package-lock.json
	cd frontend && npm run build

schema: .venv/.dev frontend/node_modules/.package-lock.json
	$(SCHEMA) --file docs/openapi.yaml
	cd frontend && npm run types

lock:
	$(COMPILE) --output-file requirements.lock
	$(COMPILE) --extra dev --constraints requirements.lock --output-file requirements-dev.lock

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "CoreAtlas needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.lock pyproject.toml | $(BIN)/pip
	$(PIP) --require-hashes -r requirements.lock
	$(PIP) --no-deps --editable .
	@touch $@

.venv/.dev: requirements-dev.lock .venv/.runtime
	$(PIP) --require-hashes -r requirements-dev.lock
	@touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
