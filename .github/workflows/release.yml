# A tag such as v0.1.0 makes a release with a binary for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # Not the latest image, since a binary needs the C library that it was built against or a newer one.
          - { os: ubuntu-24.04, system: linux-x86_64, binary: foxconv }
          - { os: windows-latest, system: windows-x86_64, binary: foxconv.exe }
          - { os: macos-latest, system: macos-arm64, binary: foxconv }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: ${{ matrix.binary }}
      PACKAGE: foxconv-${{ matrix.system }}
      # Without this, foxconv.exe would not start until the Visual C++ Redistributable was installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - run: cargo build --locked --release
      - name: Hold this very binary to the tag and the pinned digests
        run: |
          foxconv="target/release/$BINARY"
          test "$("$foxconv" --version)" = "foxconv ${GITHUB_REF_NAME#v}"
          "$foxconv" fixtures/fox-anatomy.zip -o out/default
          "$foxconv" fixtures/fox-anatomy.zip -o out/planted --pipeline pipelines/fox-anatomy-planted.toml
          "$foxconv" fixtures/fox-anatomy.zip -o out/no-pipeline --no-pipeline --name fox
          cd out
          ${{ runner.os == 'macOS' && 'shasum -a 256' || 'sha256sum' }} --check ../tests/cli/digests.txt
      - name: Package it
        run: |
          mkdir "$PACKAGE"
          cp -R "target/release/$BINARY" README.md LICENSE CREDITS.txt docs pipelines "$PACKAGE"
          mkdir packages
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packages/$PACKAGE.zip" "$PACKAGE"
          else
            tar -czf "packages/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: packages/*

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum foxconv-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes foxconv-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
