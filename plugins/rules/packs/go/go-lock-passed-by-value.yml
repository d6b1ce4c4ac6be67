id: go-lock-passed-by-value
language: go
severity: error
message: A lock or `WaitGroup` is passed by value
note: >-
  The function gets its own copy, so locking it excludes nobody and `Done` never reaches the
  caller's `Wait`. Take a pointer, such as `*sync.WaitGroup`.
rule:
  kind: parameter_declaration
  has: {field: type, kind: qualified_type, regex: '^sync\.(Mutex|RWMutex|WaitGroup|Once)$'}
  inside: {inside: {field: parameters, pattern: $_}}
metadata:
  class: race-condition
  words: [' sync.']
  bad:
    - |
      package main

      func work(id int, wg sync.WaitGroup) {
          defer wg.Done()
      }
  good:
    - |
      package main

      type pool struct{ wg sync.WaitGroup }

      func work(lock sync.Locker, wg *sync.WaitGroup) {
          defer wg.Done()
      }
