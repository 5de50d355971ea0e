name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            # The executable needs a glibc as new as the one that it was built on: Debian 12's.
            image: python:3.11-bookworm
          - os: windows-latest
          - os: macos-latest
    runs-on: ${{ matrix.os }}
    container:
      image: ${{ matrix.image }} # where there is none, the job runs on the runner itself
      options: --init --privileged # the tests make network namespaces
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"
      - name: Test, lint, build and drive the executable
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test, build and run the executable's commands
        if: runner.os != 'Linux'
        run: |
          python scripts/test
          python scripts/build
          python scripts/test tests/executable
      - uses: actions/upload-artifact@v4
        with:
          name: hamlight-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
