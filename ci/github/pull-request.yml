# Copy it to .github/workflows.
name: Accuracy
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      # The merge commit, whose first parent is the base branch.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: scripts/toolchain "$RUNNER_TEMP/toolchain" && echo "$RUNNER_TEMP/toolchain/bin" >>"$GITHUB_PATH"
      - run: ci/matrix/pull-request lastbit-reports HEAD^1 scripts/build
