# Copy it to .github/workflows. Set the repository's variable SELF_HOSTED to true once it has runners labelled intel and amd.
name: Nightly
on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  # One shard each: two hosted jobs may get different kinds of CPU, whose shards do not merge.
  hosted:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {machine: x86-linux, runner: ubuntu-24.04}
          - {machine: arm64-linux, runner: ubuntu-24.04-arm}
          - {machine: apple-silicon, runner: macos-15}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./ci/github
        with:
          step: measure
          machine: ${{ matrix.machine }}
          arguments: |
            cases/suites/nightly.json
            --budgets=cases/budgets/built-in.json
            --budgets=cases/budgets/nightly.json
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.machine }}
          path: lastbit-reports

  self-hosted:
    if: vars.SELF_HOSTED == 'true'
    strategy:
      fail-fast: false
      matrix:
        machine: [intel, amd]
        shard: [1, 2, 3, 4]
    runs-on: [self-hosted, "${{ matrix.machine }}"]
    steps:
      - uses: actions/checkout@v4
      - uses: ./ci/github
        with:
          step: measure
          folder: ${{ runner.tool_cache }}/lastbit/${{ matrix.machine }}-${{ matrix.shard }}
          machine: ${{ matrix.machine }}
          shard: ${{ matrix.shard }}/4
          arguments: |
            cases/suites/nightly.json
            --budgets=cases/budgets/built-in.json
            --budgets=cases/budgets/nightly.json
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.machine }}-${{ matrix.shard }}
          path: ${{ runner.tool_cache }}/lastbit/${{ matrix.machine }}-${{ matrix.shard }}

  # It runs even if a machine was lost, and then fails.
  conclude:
    needs: [hosted, self-hosted]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          pattern: part-*
          merge-multiple: true
          path: lastbit-reports
      - uses: actions/cache/restore@v4
        with:
          path: lastbit-history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - uses: ./ci/github
        env:
          HISTORY: lastbit-history
        with:
          step: conclude
          machine: x86-linux arm64-linux apple-silicon ${{ vars.SELF_HOSTED == 'true' && 'intel amd' || '' }}
          arguments: |
            --budgets=cases/budgets/built-in.json
            --budgets=cases/budgets/nightly.json
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: lastbit-history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verdict
          path: lastbit-reports/*.*
