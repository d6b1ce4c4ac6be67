id: workflow-undefined-reference
# Many such references are leftovers whose empty value does no harm.
severity: warning
message: This names a step or job that is out of reach
note: >-
  `steps` holds only this job's steps that have an `id`, and `needs` only the jobs that it lists.
  Anything else is silently empty. Correct the name, or add the `id` or the entry in `needs`.
metadata:
  class: logic-error
  bad:
    - |
      jobs:
        release:
          steps:
            - id: version
              run: echo "tag=v1" >> "$GITHUB_OUTPUT"
            - run: git tag ${{ steps.meta.outputs.tag }}
    - |
      jobs:
        release:
          needs: [build]
          if: needs.test.result == 'success'
  good:
    - |
      jobs:
        release:
          steps:
            - id: version
              run: echo "tag=v1" >> "$GITHUB_OUTPUT"
            - run: git tag ${{ steps.version.outputs.tag }}
    - |
      jobs:
        release:
          needs:
            - build
            - unit-test
          if: needs.Build.result == 'success' && !contains(needs.*.result, 'failure')
          name: ${{ needs.unit-test.outputs.name }} needs.other.result
        again:
          steps:
            - *version
            - run: git tag ${{ steps.version.outputs.tag }}
