name: minke
description: Check a repository's routes, annotate the lines that are wrong, and tell what a pull request changes
inputs:
  paths:
    description: Files and folders, one to a line
    default: .
  fail-on:
    description: The least severity that fails the step (error, warning or note); by default, as .minke.yaml says
    default: ""
  fetch:
    description: Whether to download remote charts and bases, from wherever the pull request says
    default: "false"
  token:
    description: For the comment on the pull request, which needs pull-requests write. Empty for no comment
    default: ${{ github.token }}
  sha256:
    description: The checksum that the release's archive must have; by default, the one that the release lists
    default: ""
runs:
  using: composite
  steps:
    # Inputs travel as variables, so that no text of theirs is read as shell code.
    - shell: bash
      env:
        MINKE_PATHS: ${{ inputs.paths }}
        MINKE_FAIL_ON: ${{ inputs.fail-on }}
        MINKE_FETCH: ${{ inputs.fetch }}
        MINKE_TOKEN: ${{ inputs.token }}
        MINKE_SHA256: ${{ inputs.sha256 }}
        MINKE_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
