# To release, set the version in package.json, Cargo.toml and python/pyproject.toml, and push the tag v<version>.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: target/artifacts
      - name: Attach the tarball and the wheel, and push the built tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # These files exist only if both packages have the tag's version.
          tarball=target/artifacts/stillyou-${GITHUB_REF_NAME#v}.tgz
          wheel=target/artifacts/stillyou-${GITHUB_REF_NAME#v}-py3-none-any.whl
          ls "$tarball" "$wheel"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          scripts/push-built-tag.sh "$tarball" origin
          gh release create "$GITHUB_REF_NAME" "$tarball" "$wheel" --verify-tag --generate-notes
