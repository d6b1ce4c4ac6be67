id: workflow-condition-always-true
severity: error
message: This condition is always true
note: >-
  With an operator outside `${{ }}`, the condition becomes a string such as "false && true", and
  any string that is not empty counts as true. Put the whole condition in one pair of braces, or
  use none.
metadata:
  class: logic-error
  bad:
    - |
      jobs:
        deploy:
          if: ${{ github.ref }} == 'refs/heads/main'
    - |
      jobs:
        deploy:
          steps:
            - if: >-
                ${{ success() }} &&
                ${{ inputs.publish }}
              run: make publish
  good:
    - |
      jobs:
        deploy:
          if: ${{ github.ref == 'refs/heads/main' }}
    - |
      jobs:
        deploy:
          if: success() && inputs.publish
          steps:
            - if: "${{ success() && inputs.publish }}" # Both, not a || b.
            - if: >-
                ${{ success() ||
                inputs.force }}
