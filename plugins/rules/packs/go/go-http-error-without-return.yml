id: go-http-error-without-return
language: go
severity: error
message: The handler carries on after `http.Error`
note: >-
  `http.Error` only writes a response, so the code that the check guards still runs for the
  request that failed it. Add `return` after it.
utils:
  code: {not: {any: [{kind: comment}, {regex: '^[\n;]'}]}}
rule:
  kind: if_statement
  all:
    - has: {field: consequence, regex: '[{\n]\s*http\.Error\([^\n]*\)\s*\}$'}
    - not: {has: {field: alternative, pattern: $_}}
    - precedes:
        stopBy: {matches: code}
        matches: code
        not: {any: [{kind: return_statement}, {kind: break_statement}, {kind: continue_statement}, {regex: '^(\}|log|slog)'}]}
    # When the response itself could not be written, nothing is left to guard.
    - not: {has: {field: initializer, regex: '\(w[,)]|w\.Write'}}
metadata:
  class: error-handling
  tests: skip
  words: ['http.Error(']
  bad:
    - |
      package main

      func remove(w http.ResponseWriter, r *http.Request) {
          if !isAdmin(r) {
              http.Error(w, "forbidden", http.StatusForbidden)
          }
          deleteUser(r)
      }
  good:
    - |
      package main

      func remove(w http.ResponseWriter, r *http.Request) {
          if !isAdmin(r) {
              http.Error(w, "forbidden", http.StatusForbidden)
              return
          }
          if err := deleteUser(r); err != nil {
              http.Error(w, "failed", http.StatusInternalServerError)
          }
      }
