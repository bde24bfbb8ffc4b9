# A tag like v0.3.0 builds the package, the archive and the image, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The binary needs the C library that it was built with, or a later one.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: deploy/build-release
      - name: Check that the tag is the package's version
        run: test "v$(target/dist/ssh2048 --version | cut -d ' ' -f 2)" = "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.runner }}
          path: target/packages

  image:
    needs: package
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package-${{ matrix.runner }}
          path: target/packages
      - run: sudo apt-get update && sudo apt-get install -y buildah
      - run: deploy/build-image
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.runner }}
          path: target/packages/*-image-*.tar

  publish:
    needs: image
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum ssh2048* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes 'See CHANGELOG.md.' ssh2048* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
