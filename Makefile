PYTHON ?= python3
BIN := .venv/bin
TEX_PACKAGES := texlive-latex-base texlive-latex-recommended texlive-pictures lmodern
LOWEST_TESTS := \
  $(addprefix tests/workflow/test_,edit_loop.py every_kind.py exports.py files_as_saved.py stopping.py) \
  tests/partitioning/test_partitioning_method.py tests/trusses/test_truss_sensitivities.py \
  tests/workspaces/test_continuation.py

.PHONY: manual test long-test lowest lint bench faults tex clean

manual: .venv/ready tex
	$(BIN)/mechsolve build problems --out build

test: .venv/ready tex
	$(BIN)/python -m compileall -q mechsolve
	$(BIN)/pytest -q -n auto --dist loadgroup -m "not long"

# The rest of the tests, which typeset the whole library.
long-test: .venv/ready tex
	$(BIN)/pytest -q -n auto --dist loadgroup -m long

# A part of the tests, with every dependency at the lowest version that pyproject.toml allows.
lowest: .venv/ready tex
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install -q --python .venv/lowest --compile-bytecode --resolution lowest-direct -e .
	$(BIN)/uv pip install -q --python .venv/lowest hypothesis jsonschema pytest pytest-xdist
	.venv/lowest/bin/pytest -q -n auto --dist loadgroup --disable-warnings $(LOWEST_TESTS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready tex
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks

faults: .venv/ready
	$(BIN)/python -m faults

.venv/ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "mechsolve needs Python 3.11 or newer, and $(PYTHON) is $$($(PYTHON) -V 2>&1)."; \
	  echo "Name another, as in: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

tex: .venv/ready
	@if command -v pdflatex >/dev/null; then :; \
	elif command -v apt-get >/dev/null; then \
	  sudo=; [ "$$(id -u)" = 0 ] || sudo=sudo; \
	  echo "No TeX was found. Installing it with: $$sudo apt-get install $(TEX_PACKAGES)"; \
	  $$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -y -qq --no-install-recommends $(TEX_PACKAGES); \
	else \
	  echo "No TeX was found. Install it with this command, then run make again:"; \
	  $(BIN)/python -c 'from mechsolve.render.pdflatex import install_hint; print(install_hint())'; \
	  exit 1; \
	fi

clean:
	rm -rf build dist
