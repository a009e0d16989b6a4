name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    env:
      # The sample pages and reference fits are not ours to publish, so the tests that need them skip here.
      SOCCERHA_WITHOUT_SHARED: "1"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/cache@v6
        with:
          path: ~/.cache/soccerha
          key: stan-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('stan/**', 'soccer_ha/inference/stan/*.py') }}
          restore-keys: stan-${{ runner.os }}-${{ runner.arch }}-
      - run: bash .ci/run
