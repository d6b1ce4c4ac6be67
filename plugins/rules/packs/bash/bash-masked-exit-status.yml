id: bash-masked-exit-status
language: bash
severity: error
message: '`$?` holds the status of the declaration, not of the command'
note: >-
  `local`, `export`, `declare` and `readonly` succeed even when the command in `$(...)` fails, so
  the check on the next line never sees a failure. Declare the variable first, and assign it in a
  statement of its own.
rule:
  kind: declaration_command
  all:
    - has: {kind: variable_assignment, has: {field: value, regex: '^"?(\$\([^(]|`)'}}
    - precedes:
        stopBy: {not: {any: [{kind: comment}, {regex: '^;$'}]}}
        regex: '(?-u)^((if +)?(\[\[?|\(\(|test) *|(local +)?\w+=|return +|exit +|case +)"?\$\?'
metadata:
  class: error-handling
  words: ['$?']
  bad:
    - |
      fetch() {
        local page=$(curl -f "$1")
        if [ $? -ne 0 ]; then return 1; fi
      }
  good:
    - |
      fetch() {
        local page
        page=$(curl -f "$1")
        if [ $? -ne 0 ]; then return 1; fi
      }
