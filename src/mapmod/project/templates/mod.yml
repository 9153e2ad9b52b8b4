# Builds the mod on every push. In the repository's settings, set the variables FOXCONV_GIT to the git URL that you got
# foxconv from, and FOXCONV_REV to a commit of it. Another version of foxconv may give other bytes.
name: Mod
on: [push, pull_request]
permissions:
  contents: read
jobs:
  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: tool
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/foxconv
          key: foxconv-${{ vars.FOXCONV_REV }}
      - if: steps.tool.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo install --locked --git "${GIT:?set the variable FOXCONV_GIT}" --rev "${REV:?set the variable FOXCONV_REV}" foxconv
        env:
          GIT: ${{ vars.FOXCONV_GIT }}
          REV: ${{ vars.FOXCONV_REV }}
          # As in foxconv's own builds, so that its C libraries round alike everywhere.
          CFLAGS: -ffp-contract=off -DUFBX_EXTERNAL_MATH
          CXXFLAGS: -ffp-contract=off
      - run: foxconv build --preview
      - uses: actions/upload-artifact@v6
        with:
          name: mod
          path: |
            bin
            out/_preview
