name: minke lint
description: Check Kubernetes ingress rules, and annotate the lines that are wrong
inputs:
  paths:
    description: Files and folders, one to a line
    default: .
  fail-on:
    description: The least severity that fails the step (error, warning or note); by default, as .minke.yaml says
    default: ""
runs:
  using: composite
  steps:
    # Inputs travel as variables, so that no text of theirs is read as shell code.
    - shell: bash
      env:
        MINKE_PATHS: ${{ inputs.paths }}
        MINKE_FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
