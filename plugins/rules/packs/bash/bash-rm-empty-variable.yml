id: bash-rm-empty-variable
language: bash
severity: warning
message: If the variable is empty, this deletes from the root folder
note: >-
  With an empty variable the path becomes `/*` or a system folder. Write `"${name:?}"`, which stops
  the script when the variable is empty or unset.
rule:
  kind: command
  all:
    - regex: '^(sudo )?rm (-[a-zA-Z]+ +)*-[a-zA-Z]*[rR]'
    - has:
        regex: '(?-u)^"?\$(\w+|\{\w+\})"?/"?(\*|bin|etc|home|lib|opt|usr|var)/?"?$'
        has: {stopBy: end, kind: variable_name, pattern: $NAME, not: {regex: ^HOME$}}
    # The script gives it a value that cannot be empty, tests it, or stops at unset variables.
    - not:
        inside:
          stopBy: end
          kind: program
          any:
            - regex: '(?m)^ *set +(-[a-z]+ +)*-[a-zA-Z]*u|nounset'
            - has:
                stopBy: end
                any:
                  - kind: variable_assignment
                    all:
                      - has: {field: name, pattern: $NAME}
                      - has: {field: value, regex: '(?-u)^"?[\w/.~]|/[\w.]|:[-=?]|mktemp'}
                  - {kind: test_command, has: {stopBy: end, kind: variable_name, pattern: $NAME}}
                  - {kind: expansion, regex: ':[=?]', has: {pattern: $NAME}}
metadata:
  class: data-integrity
  tests: skip
  searches: file
  words: ['rm -']
  bad:
    - |
      build=$1
      rm -rf "$build"/*
  good:
    - |
      rm -rf "${build:?}"/*
      rm -rf "$stage/cache"
    - |
      build="$root/build"
      rm -rf "$build"/*
      [ -d "$stage" ] && rm -rf "$stage"/*
