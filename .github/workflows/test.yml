name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.11", cache: pip }
      - run: make lint

  test:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
        include:
          # Blender 4.2 LTS, with a torch that its Windows build can load; and the newest of both.
          - { python: "3.11", install: "'.[test,clip,evaluate]' 'bpy==4.2.*' 'numpy<2' 'torch==2.8.*'" }
          - { python: "3.13", install: "'.[test,clip,evaluate]'" }
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "${{ matrix.python }}", cache: pip }
      - if: runner.os == 'Linux'
        run: sudo tools/system-libraries
      - run: python -m pip install --editable ${{ matrix.install }}
      - run: pytest

  # The zips that cannot be tried where they are built.
  zip:
    name: zip for ${{ matrix.target.platform }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.target.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [{ os: windows-latest, platform: windows-x64 }, { os: macos-latest, platform: macos-arm64 }]
        python: ["3.11", "3.13"]
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "${{ matrix.python }}" }
      - run: python -m pip install bpy packaging
      - run: python -m tools.dist --platform ${{ matrix.target.platform }}
      - run: python -I tools/try_zip.py dist/*.zip
