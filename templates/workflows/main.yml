# After a merge, gates it and proposes new baselines. That needs "Allow GitHub Actions to create and approve pull
# requests" under Settings > Actions > General.
name: Evals on main

on:
  push:
    branches: [main, master]
    # Narrow this too: a system of code with no `sources` gets a whole new baseline on each run.
    paths: ["**", "!baselines/**", "!notebooks/**", "!README.md", "!CHANGELOG.md"]
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: errorbar-main

jobs:
  follow:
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
          tier: main
          propose: true
