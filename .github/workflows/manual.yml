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
      - name: Test, lint and build the manual
        run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: pdfs
          path: build/*.pdf
          if-no-files-found: error
