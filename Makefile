PYTHON ?= python3
BIN := .venv/bin
TEX_PACKAGES := texlive-latex-base texlive-latex-recommended texlive-pictures lmodern

.PHONY: manual test lint bench tex clean

manual: .venv/ready tex
	$(BIN)/mechsolve build problems --out build

test: .venv/ready tex
	$(BIN)/python -m compileall -q mechsolve
	$(BIN)/pytest -q -n auto --dist loadgroup

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready tex
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks

.venv/ready: pyproject.toml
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
	  $(BIN)/python -c 'from mechsolve.render.engine import install_hint; print(install_hint())'; \
	  exit 1; \
	fi

clean:
	rm -rf build dist
