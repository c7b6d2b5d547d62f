# Publishes a tag to the Visual Studio Marketplace, Open VSX and npm. Each registry has its own job, so one can be rerun
# alone. Those jobs get only the built packages: no code of the repository runs where a credential is available.
name: Release

on:
  push:
    tags: ['v*']

permissions: {}

concurrency: release

jobs:
  check:
    permissions:
      contents: read
    uses: ./.github/workflows/ci.yml

  package:
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - run: npm run check:release -- "$GITHUB_REF_NAME"
      - run: npm ci
      - run: npm run package
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: |
            dogear-*.vsix
            dogear-*.tgz
          if-no-files-found: error

  marketplace:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: marketplace
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: npx --yes --ignore-scripts @vscode/vsce@4.1.1 publish --oidc --packagePath ./dogear-*.vsix

  open-vsx:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: open-vsx
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: npx --yes --ignore-scripts ovsx@1.5.0 publish ./dogear-*.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}

  npm:
    needs: package
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v8
        with:
          name: packages
      # npm uses the token only if the package has no trusted publisher, as before its first release.
      - run: npm publish ./dogear-*.tgz --provenance --access public
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
