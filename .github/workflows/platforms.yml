name: platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: pip install . pytest hypothesis lief
      - name: Play the known battles
        run: |
          vecbattle rollout --battles 20000 --seed 1 | grep 80d08e8551bf0630
          vecbattle rollout --battles 20000 --seed 1 --format gen9randomdoublesbattle | grep 13d90ee26945d7a0
      - name: Compare with Showdown
        run: vecbattle verify --battles 200
      - name: Run the tests that depend on the system
        run: pytest tests/jit tests/batch tests/protocol tests/teams
