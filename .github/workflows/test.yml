name: Test

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-race, conformance, interop, test-dist]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchains
      - name: Allow the network namespace that the real servers run in
        if: matrix.target == 'interop'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: make ${{ matrix.target }}
      - name: Keep what was tested, for a release
        if: matrix.target == 'test-dist' && github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error
