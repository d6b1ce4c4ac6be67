id: workflow-untrusted-checkout
severity: error
message: A pull request's code runs with the repository's secrets
note: >-
  `pull_request_target` gives the job the base repository's token, secrets and caches, and a later
  step runs what this one checks out, which anyone with a fork controls. Use `pull_request`, or
  make the job wait for an `environment` that a maintainer approves.
metadata:
  class: code-injection
  bad:
    - |
      on: pull_request_target
      jobs:
        test:
          steps:
            - uses: actions/checkout@v4
              with:
                ref: ${{ github.event.pull_request.head.sha }}
            - run: npm ci && npm test
    - |
      on:
        pull_request_target:
          types: [opened]
      jobs:
        test:
          steps:
            - uses: actions/checkout@v4
              with:
                ref: refs/pull/${{ github.event.number }}/merge
            - uses: ./.github/actions/build
  good:
    - |
      on: pull_request
      jobs:
        test:
          steps:
            - uses: actions/checkout@v4
              with:
                ref: ${{ github.event.pull_request.head.sha }}
            - run: npm ci && npm test
    - |
      on: [push, pull_request_target]
      jobs:
        base:
          steps:
            - uses: actions/checkout@v4
            - run: npm test
        read:
          steps:
            - uses: actions/checkout@v4
              with:
                ref: ${{ github.head_ref }}
            - run: git diff --stat origin/main
        approved:
          environment: outside-contributors
          steps:
            - uses: actions/checkout@v4
              with:
                ref: ${{ github.head_ref }}
            - run: npm test
