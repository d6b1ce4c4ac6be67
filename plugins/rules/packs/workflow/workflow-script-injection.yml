id: workflow-script-injection
severity: error
message: Text that an outsider writes is pasted into a script
note: >-
  GitHub fills in `${{ }}` before the script is parsed, so a title, comment or branch name that
  holds `$(...)` or a quote runs as code, with the job's token and secrets. Put the expression in
  `env`, and read the variable as `"$TITLE"` or `process.env.TITLE`.
metadata:
  class: command-injection
  bad:
    - |
      on: issues
      jobs:
        greet:
          steps:
            - run: echo "${{ github.event.issue.title }}"
    - |
      jobs:
        greet:
          steps:
          - name: Greet
            run: | # A list may be level with its key.
              echo start

              # To the shell this is a comment, until the body has a second line.
              # ${{ github.event.comment.body || 'none' }}
    - |
      jobs:
        greet:
          steps:
            - with:
                script: >-
                  console.log("${{ github.event.commits[0].message }}")
              uses: actions/github-script@v7
    - |
      env:
        BRANCH: ${{ github.head_ref }}
      jobs:
        greet:
          steps:
            - run:
                git push origin ${{ env.BRANCH }}
    - |
      runs:
        using: composite
        steps:
          - "run": 'echo "é #1" ${{ toJSON(github.event) }}'
  good:
    - |
      on: issues
      jobs:
        greet:
          steps:
            - run: echo "$TITLE"
              env:
                TITLE: ${{ github.event.issue.title }}
    - |
      jobs:
        greet:
          steps:
            # - run: echo "${{ github.event.issue.title }}"
            - run: echo ${{ github.event.issue.number }} # Not ${{ github.event.issue.title }}
              name: ${{ github.event.issue.title }}
            - run: |
                echo ${{ contains(github.event.issue.title, 'bug') }}
                echo ${{ github.head_ref == 'main' }} ${{ github.head_ref && 'pull' || 'push' }}
                echo ${{ github.event.inputs.title }} ${{ 'github.head_ref' }}
            - uses: actions/github-script@v7
              with:
                script: const title = ${{ toJSON(github.event.issue.title) }};
            - uses: some/action@v1
              with:
                run: ${{ github.event.issue.title }}
