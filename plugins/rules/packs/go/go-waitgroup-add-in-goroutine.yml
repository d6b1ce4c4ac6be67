id: go-waitgroup-add-in-goroutine
language: go
severity: error
message: The goroutine adds itself to the `WaitGroup`
note: >-
  `Wait` can run before the goroutine starts, see a count of zero and return while the work is
  still to do. Call `Add` before the `go` statement.
utils:
  done:
    any:
      - pattern: defer $GROUP.Done()
      - pattern: {context: 'func f() { $GROUP.Done() }', selector: expression_statement}
  counted:
    any:
      - pattern: defer $GROUP.Done()
      - {kind: var_declaration, has: {has: {field: name, pattern: $GROUP}}}
  code: {not: {any: [{kind: comment}, {regex: '^[\n;]'}]}}
  # One of the next 8 statements calls `Done`.
  done-below: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-7}]}]}}
  done-below-7: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-6}]}]}}
  done-below-6: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-5}]}]}}
  done-below-5: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-4}]}]}}
  done-below-4: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-3}]}]}}
  done-below-3: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-2}]}]}}
  done-below-2: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: done}, {matches: done-below-1}]}]}}
  done-below-1: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {matches: done}]}}
  # One of the last 8 defers it, or declares the group.
  counted-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-7}]}]}}
  counted-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-6}]}]}}
  counted-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-5}]}]}}
  counted-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-4}]}]}}
  counted-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-3}]}]}}
  counted-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-2}]}]}}
  counted-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: counted}, {matches: counted-above-1}]}]}}
  counted-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: counted}]}}
rule:
  kind: expression_statement
  all:
    - pattern: {context: 'func f() { $GROUP.Add(1) }', selector: expression_statement}
    - inside:
        stopBy: {kind: block}
        kind: block
        inside: {kind: func_literal, inside: {inside: {kind: go_statement}}}
    - matches: done-below
    # A goroutine that is already counted may add others, and so may one that owns the group.
    - not: {matches: counted-above}
    - not:
        inside:
          stopBy: {kind: go_statement}
          kind: go_statement
          follows: {has: {has: {field: function, pattern: {context: 'var _ = $GROUP.Add', selector: selector_expression}}}}
metadata:
  class: race-condition
  words: ['.Add(1)']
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
