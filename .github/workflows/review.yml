name: Review

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, edited]
  pull_request_review_comment:
    types: [created]
  merge_group:
  # Pull requests share only what the default branch has cached.
  push:
    branches: [main]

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
      # The reviewer is built from the base commit, so that a change to it does not judge itself.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: reviewer
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          path: change
          persist-credentials: false
      - uses: ./reviewer
        with:
          working-directory: change

  cache-binary:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          path: reviewer
          persist-credentials: false
      - uses: ./reviewer
        with:
          mode: install-only
