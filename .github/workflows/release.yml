# Builds a release from a tag such as v0.1.0, and leaves it as a draft for a maintainer to publish.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

# Only the last job may write, and it runs none of the repository's code. No cache is used, so a release holds only
# what its tag builds.
permissions: {}

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag names the version in Cargo.toml
        run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "queuescope").version')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has version $version."
            exit 1
          fi

  site:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: target/package/queuescope-*
          if-no-files-found: error

  program:
    needs: version
    strategy:
      matrix:
        include:
          # With musl the program is static, and so runs on any distribution.
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: read
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup target add "$TARGET"
      - run: cargo build --locked --release --package queuescope --target "$TARGET"
      - name: Check that it runs a figure
        run: '"target/$TARGET/release/queuescope" run two-consumers'
      - name: Pack it with the licences
        run: |
          folder="queuescope-${GITHUB_REF_NAME#v}-$TARGET"
          mkdir "$folder" archive
          cp README.md LICENSE-APACHE LICENSE-MIT "$folder"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/queuescope.exe" "$folder"
            7z a "archive/$folder.zip" "$folder"
          else
            cp "target/$TARGET/release/queuescope" "$folder"
            tar -czf "archive/$folder.tar.gz" "$folder"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: archive/*
          if-no-files-found: error

  draft:
    needs: [site, program]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum queuescope-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes queuescope-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
