id: go-waitgroup-add-in-goroutine
language: go
severity: error
message: The goroutine adds itself to the `WaitGroup`
note: >-
  `Wait` can run before the goroutine starts, see a count of zero and return while the work is
  still to do. Call `Add` before the `go` statement.
rule:
  kind: expression_statement
  all:
    - pattern: {context: 'func f() { $GROUP.Add(1) }', selector: expression_statement}
    - inside:
        stopBy: {kind: block}
        kind: block
        inside: {kind: func_literal, inside: {inside: {kind: go_statement}}}
    - precedes:
        stopBy: end
        any:
          - pattern: defer $GROUP.Done()
          - pattern: {context: 'func f() { $GROUP.Done() }', selector: expression_statement}
    # A goroutine that is already counted may add others, and so may one that owns the group.
    - not:
        follows:
          stopBy: end
          any:
            - pattern: defer $GROUP.Done()
            - {kind: var_declaration, has: {has: {field: name, pattern: $GROUP}}}
    - not:
        inside:
          stopBy: {kind: go_statement}
          kind: go_statement
          follows: {has: {has: {field: function, pattern: {context: 'var _ = $GROUP.Add', selector: selector_expression}}}}
metadata:
  class: race-condition
  bad:
    - |
      package main

      func run(jobs []func()) {
          var wg sync.WaitGroup
          for _, job := range jobs {
              go func() {
                  wg.Add(1)
                  defer wg.Done()
                  job()
              }()
          }
          wg.Wait()
      }
  good:
    - |
      package main

      func run() {
          wg.Add(1)
          go func() {
              defer wg.Done()
              counter.Add(1)
              wg.Add(1)
              go work(&wg)
          }()
          wg.Wait()
      }
