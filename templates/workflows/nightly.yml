# Draws fresh samples of the unchanged system, which shows a provider's drift. A matrix shares out the work.
name: Nightly evals

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sample:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm ci
      - uses: ./node_modules/errorbar
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          tier: nightly
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  verdict:
    needs: sample
    # A shard that failed is missing, and this job says so.
    if: ${{ !cancelled() }}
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
          tier: nightly
          merge: true
          fail-on: review
