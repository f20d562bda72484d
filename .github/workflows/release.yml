# On a tag such as v0.2.0: builds the binaries and the npm tarballs, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.96.0"

jobs:
  # Built once, so that every platform's binary holds the same widget.
  pages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: npm run release -- pages
      - uses: actions/upload-artifact@v4
        with:
          name: pages
          path: |
            dist
            site

  server:
    needs: pages
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, since a binary needs at least the glibc that it was built with.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      # The store keeps a checksum of each migration, so the sources must have the same line ends everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: pages
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: npm run release -- server
      - run: release/askback check examples/flows/*.json
      - name: Name the binary after its platform
        run: |
          extension=$([ "$RUNNER_OS" = Windows ] && echo .exe || true)
          mv "release/askback$extension" "release/askback-$PLATFORM$extension"
      - uses: actions/upload-artifact@v4
        with:
          name: server-${{ matrix.platform }}
          path: release

  release:
    needs: server
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: pages
      - uses: actions/download-artifact@v5
        with:
          pattern: server-*
          path: release
          merge-multiple: true
      - run: npm run release -- package
      - run: sha256sum askback* > SHA256SUMS
        working-directory: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
