id: go-wrong-error-returned
language: go
severity: error
message: One error is checked, and another that is nil is returned
note: >-
  The statement above already returned if `err` was set, so this reports success, or wraps nothing,
  after a failure. Return the error that the condition tests.
utils:
  code: {not: {any: [{kind: comment}, {regex: '^[\n;]'}]}}
  rules-out-err:
    kind: if_statement
    all:
      - has: {field: condition, regex: '^err != nil$'}
      - has: {field: consequence, regex: '\n\s*return[^\n]*\s*\}$'}
      - not: {any: [{has: {field: initializer, regex: ':='}}, {has: {field: alternative, pattern: $_}}]}
rule:
  kind: if_statement
  all:
    - has: {field: condition, regex: '^[A-Za-z]*([a-z]Err|err[A-Z0-9])[A-Za-z0-9]* != nil$', has: {field: left, pattern: $CHECKED}}
    - has:
        field: consequence
        regex: '^\{\s*return [^\n]*[ (,]?err\)?\s*\}$'
        has: {stopBy: end, kind: identifier, regex: ^err$}
        not: {has: {stopBy: end, pattern: $CHECKED}}
    - not: {has: {field: initializer, has: {stopBy: end, kind: identifier, regex: ^err$}}}
    - follows:
        stopBy: {matches: code}
        any:
          - matches: rules-out-err
          - kind: short_var_declaration
            not: {has: {stopBy: end, kind: identifier, regex: ^err$}}
            follows: {stopBy: {matches: code}, matches: rules-out-err}
metadata:
  class: error-handling
  words: ['Err != nil', '2 != nil', 'if err']
  bad:
    - |
      package main

      func save(file *os.File) error {
          _, err := file.Write(data)
          if err != nil {
              return err
          }
          if closeErr := file.Close(); closeErr != nil {
              return err
          }
          return nil
      }
  good:
    - |
      package main

      func save(file *os.File) error {
          _, err := file.Write(data)
          if err != nil {
              return err
          }
          if closeErr := file.Close(); closeErr != nil {
              return closeErr
          }
          return nil
      }
    - |
      package main

      func open() error {
          if err := primary(); err != nil {
              if fallbackErr := fallback(); fallbackErr != nil {
                  return err
              }
          }
          return nil
      }
