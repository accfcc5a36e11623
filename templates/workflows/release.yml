# Gates a release on every case, held-out ones too, against the last release's baseline. Record that one with the
# baseline command and --tier release. Each run is a look at the held-out cases, whose log is proposed as a pull request.
name: Release evals

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: errorbar-release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci
      - uses: ./node_modules/errorbar
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          tier: release
          fail-on: review,inconclusive
          propose: true
