id: go-context-cancel-discarded
language: go
severity: warning
message: The context's cancel function is thrown away
note: >-
  Nothing can release the context early, so it stays in memory until its deadline passes or its
  parent ends. Keep the function and call it, usually with `defer cancel()`.
rule:
  all:
    - any: [{kind: short_var_declaration}, {kind: assignment_statement}]
    - has: {field: right, regex: '^context\.With(Cancel|Timeout|Deadline)(Cause)?\('}
    - has: {field: left, has: {nthChild: 2, regex: ^_$}}
metadata:
  class: resource-leak
  tests: skip
  words: [context.With]
  bad:
    - |
      package main

      func call(parent context.Context) {
          ctx, _ := context.WithTimeout(parent, time.Second)
          send(ctx)
      }
  good:
    - |
      package main

      func call(parent context.Context) {
          ctx, cancel := context.WithTimeout(parent, time.Second)
          defer cancel()
          send(ctx)
      }
