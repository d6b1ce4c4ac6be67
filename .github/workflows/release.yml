name: Release

# Started by hand, it builds the archives and releases nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  extension:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: "26"
      - run: npm ci --ignore-scripts && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v6
        with:
          name: extension
          path: editors/vscode/squad-host.vsix
          if-no-files-found: error

  archive:
    needs: extension
    strategy:
      fail-fast: false
      matrix:
        # The older the Linux, the more systems its program runs on.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: "1.100"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: extension
          path: editors/vscode
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: cargo xtask dist --vsix editors/vscode/squad-host.vsix
      - name: Check that the program finds the sample's mistakes
        run: |
          status=0
          target/release/squad-host review --offline tests/samples/shop || status=$?
          test "$status" = 1
      - name: Check that the tag names its version
        if: github.ref_type == 'tag'
        run: test "$(target/release/squad-host --version)" = "squad-host ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v6
        with:
          name: archive-${{ matrix.os }}
          path: target/dist/
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: archive
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
