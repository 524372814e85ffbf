name: lastbit
description: One step of a hardware matrix, by the script of that name in ci/matrix.
inputs:
  step:
    description: measure or conclude
    required: true
  folder:
    description: For the reports. On a self-hosted runner, one outside the workspace keeps a checkpoint for a rerun.
    default: lastbit-reports
  machine:
    description: Its name; to conclude, the names of all that must have reported, with spaces between
    required: true
  shard:
    description: I/N, to measure
    default: 1/1
  arguments:
    description: Of `lastbit run`, or of the gate and the diff; one on each line
    default: ""
  program:
    description: An installed lastbit. By default it is built from this action's own repository.
    default: ""
runs:
  using: composite
  steps:
    - if: inputs.program == '' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      uses: mamba-org/setup-micromamba@v2
    - if: inputs.program == '' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/../../scripts/toolchain" "$RUNNER_TEMP/toolchain" && echo "$RUNNER_TEMP/toolchain/bin" >>"$GITHUB_PATH"'
    - shell: bash
      env:
        STEP: ${{ inputs.step }}
        FOLDER: ${{ inputs.folder }}
        MACHINE: ${{ inputs.machine }}
        SHARD: ${{ inputs.shard }}
        ARGUMENTS: ${{ inputs.arguments }}
        LASTBIT: ${{ inputs.program }}
      run: '"$GITHUB_ACTION_PATH/step"'
