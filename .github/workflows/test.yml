name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # The set-up script takes its browsers from Debian's packages.
    container:
      image: rust:1.100-bookworm
      options: --shm-size=2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Test
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          bash .ci/run
      - name: Pack
        run: make artifacts
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: target/artifacts/
          if-no-files-found: error
