name: squad-host
description: Reviews a pull request with a squad of specialist reviewers
branding:
  icon: eye
  color: blue

inputs:
  mode:
    description: review-only, review-and-fix, or install-only to fill the binary's cache
    default: review-only
  post:
    description: Whether to comment on the pull request. If not, findings are annotations
    default: "true"
  provider:
    description: The model provider, or several with commas. Pass its key in `env`
  model:
    description: One model or tier for every agent
  max-cost:
    description: The budget of a review, in US dollars
  fail-on:
    description: The least severity that fails the step, or never
  sarif-file:
    description: Where to write a SARIF report too
  token:
    description: The token that fetches, comments and pushes
    default: ${{ github.token }}
  working-directory:
    description: Where the repository is checked out
    default: .

outputs:
  verdict:
    description: APPROVE, CONDITIONAL_APPROVE, REVISE, BLOCK, SKIPPED or ABORTED
    value: ${{ steps.review.outputs.verdict }}
  report:
    description: The path of the JSON report. Empty if the review could not start
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - name: Identify the build
      id: build
      shell: bash
      run: |
        key=$(bash "$GITHUB_ACTION_PATH/ci/build.sh" key)
        echo "key=$key" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: binary
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/squad-host/bin
        key: squad-host-binary-${{ steps.build.outputs.key }}

    - name: Build the binary
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/ci/build.sh" install "$RUNNER_TEMP/squad-host/bin"

    - name: Save the binary
      if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/squad-host/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - name: Put the binary on PATH
      shell: bash
      run: echo "$RUNNER_TEMP/squad-host/bin" >> "$GITHUB_PATH"

    # A cache entry never changes, so each run saves a new one and restores the latest.
    - name: Restore the review cache
      id: answers
      if: inputs.mode != 'install-only'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/squad-host/cache/squad-host
        key: squad-host-review-${{ runner.os }}-${{ github.event.pull_request.number || github.event.issue.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: squad-host-review-${{ runner.os }}-${{ github.event.pull_request.number || github.event.issue.number }}-

    - name: Review
      id: review
      if: inputs.mode != 'install-only'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        SQUAD_HOST: ${{ runner.temp }}/squad-host/bin/squad-host
        XDG_CACHE_HOME: ${{ runner.temp }}/squad-host/cache
      run: bash "$GITHUB_ACTION_PATH/ci/review.sh"

    # The answers are paid for, also when the review failed or was cancelled.
    - name: Save the review cache
      if: always() && steps.answers.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/squad-host/cache/squad-host
        key: ${{ steps.answers.outputs.cache-primary-key }}
