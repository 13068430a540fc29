# Builds the PDFs on every push. Whoever can read this repository can download them, solutions
# included, so keep it private.
name: Manual

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install TeX
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends \
            texlive-latex-base texlive-latex-recommended texlive-pictures lmodern
      - name: Install mechsolve
        env:
          SOURCE: REQUIREMENT
        run: |
          if [[ "$SOURCE" == ./* && ! -f "$SOURCE" ]]; then
            echo "::error::Commit $SOURCE. Run 'mechsolve init' again for the command that makes it."
            exit 1
          fi
          python -m pip install "$SOURCE"
      - name: Build
        run: mechsolve build
      - uses: actions/upload-artifact@v7
        with:
          name: pdfs
          path: build/*.pdf
          if-no-files-found: error
