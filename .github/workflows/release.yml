# Builds the npm packages, and publishes them when a version tag such as v0.2.0 is pushed.
name: Release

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
  cli:
    strategy:
      matrix:
        # The oldest Ubuntu on offer, since its glibc is the oldest that the program then runs on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo xtask release cli
      - uses: actions/upload-artifact@v4
        with:
          name: cli-${{ matrix.runner }}
          path: build/release/*.tgz
          if-no-files-found: error

  main:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
      - name: The tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: cargo xtask dist
      - run: cargo xtask release main
      - uses: actions/upload-artifact@v4
        with:
          name: main
          path: build/release/*.tgz
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [cli, main]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: The packages work together
        run: |
          npm install --prefix trial --ignore-scripts ./main/*.tgz ./cli-ubuntu-22.04/*.tgz
          trial/node_modules/.bin/machvive --version
      # The main package goes last, so that nobody installs it before its programs are there.
      - name: Publish
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for tarball in ./cli-*/*.tgz ./main/*.tgz; do npm publish "$tarball" --access public; done
