name: Review

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, edited]
  pull_request_review_comment:
    types: [created]
  merge_group:
  # Pull requests share only what the default branch has cached, and GitHub keeps that for a week.
  schedule:
    - cron: 17 4 * * 1,4
  workflow_dispatch:

permissions: {}

jobs:
  review:
    if: >-
      github.event.merge_group || github.event.pull_request && (
      !github.event.label && !github.event.comment && github.event.action != 'edited'
      || github.event.changes.base
      || github.event.label.name == 'squad:approve-budget'
      || startsWith(github.event.comment.body, '/squad overturn'))
    # A skipped job counts as passed, so it must not have the name of the required check.
    name: >-
      ${{ (github.event.merge_group || github.event.pull_request && (
      !github.event.label && !github.event.comment && github.event.action != 'edited'
      || github.event.changes.base
      || github.event.label.name == 'squad:approve-budget'
      || startsWith(github.event.comment.body, '/squad overturn')))
      && 'squad-host' || 'no review needed' }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency:
      group: squad-host-${{ github.event.pull_request.number || github.ref }}
      cancel-in-progress: ${{ github.event.action == 'synchronize' }}
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: YOUR_ORG/squad-host@main
        with:
          mode: review-only
          # provider: anthropic
        # env:
        #   ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      # A remote that is a branch of this repository needs `contents: write`.
      - name: Share what the review learned
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: squad-host sync --if-set-up
        env:
          GITHUB_TOKEN: ${{ github.token }}

  cache-binary:
    if: ${{ !github.event.pull_request && !github.event.merge_group }}
    runs-on: ubuntu-latest
    steps:
      - uses: YOUR_ORG/squad-host@main
        with:
          mode: install-only
