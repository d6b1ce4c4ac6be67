id: bash-variable-lost-in-pipeline
language: bash
severity: warning
message: A variable that is set in a piped loop is lost when the loop ends
note: >-
  Each part of a pipeline runs in its own subshell, so the code after the loop sees the old value.
  Feed the loop by redirection, as in `done < <(command)`.
utils:
  sets: {kind: variable_assignment, has: {field: name, pattern: $NAME}}
  reads:
    any: [{kind: simple_expansion}, {kind: expansion}]
    has: {kind: variable_name, pattern: $NAME}
  piped-loop: {kind: while_statement, follows: {regex: '^\|$'}}
  scope: {any: [{kind: function_definition}, {kind: program}]}
rule:
  kind: variable_assignment
  all:
    - inside: {stopBy: {matches: scope}, matches: piped-loop}
    - has: {field: name, pattern: $NAME}
    - not: {inside: {kind: command}}
    # The statement after the pipeline reads it, without setting it again.
    - inside:
        stopBy: {matches: scope}
        kind: pipeline
        has: {matches: piped-loop}
        precedes:
          stopBy: {not: {any: [{kind: comment}, {regex: '^;$'}]}}
          has: {stopBy: end, matches: reads}
          not: {any: [{matches: sets}, {has: {stopBy: end, matches: sets}}]}
    - not: {inside: {stopBy: end, kind: program, regex: 'lastpipe|^#![^\n]*[zk]sh'}}
metadata:
  class: logic-error
  words: [while]
  bad:
    - |
      failed=0
      find . -name '*.json' | while read -r file; do
        check "$file" || failed=1
      done
      exit "$failed"
  good:
    - |
      while read -r file; do
        check "$file" || failed=1
      done < <(find . -name '*.json')
      exit "$failed"
    - |
      ls | while read -r file; do
        name=${file%.json}
        echo "$name"
      done
      echo done
