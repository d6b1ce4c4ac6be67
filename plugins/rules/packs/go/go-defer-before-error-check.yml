id: go-defer-before-error-check
language: go
severity: error
message: '`Close` is deferred before the error is checked'
note: >-
  When the call fails, its result is usually nil, and closing that panics instead of reporting
  the error. Move the `defer` below the error check.
rule:
  kind: defer_statement
  all:
    - has:
        has:
          field: function
          any:
            - pattern: {context: 'var _ = $VALUE.Body.Close', selector: selector_expression}
            - pattern: {context: 'var _ = $VALUE.Close', selector: selector_expression}
    - follows:
        stopBy: {not: {kind: comment}}
        all:
          - has:
              field: left
              all:
                - has: {nthChild: 1, pattern: $VALUE}
                - has: {nthChild: 2, pattern: $ERR}
          # Closing a nil `*os.File` only returns an error.
          - has: {field: right, not: {regex: '^os\.'}}
    - precedes:
        stopBy: {not: {kind: comment}}
        kind: if_statement
        not: {has: {field: initializer, pattern: $_}}
        has: {field: condition, pattern: $ERR != nil}
metadata:
  class: error-handling
  words: ['.Close(']
  bad:
    - |
      package main

      func ping(url string) error {
          resp, err := http.Get(url)
          defer resp.Body.Close()
          if err != nil {
              return err
          }
          return nil
      }
    - |
      package main

      func list() {
          rows, err := db.Query(query)
          // Give the connection back.
          defer rows.Close()
          if err != nil {
              return
          }
      }
  good:
    - |
      package main

      func ping(url string) error {
          resp, err := http.Get(url)
          if err != nil {
              return err
          }
          defer resp.Body.Close()
          return nil
      }
    - |
      package main

      func read(resp *http.Response) {
          body, err := io.ReadAll(resp.Body)
          defer resp.Body.Close()
          if err != nil {
              return
          }
          use(body)
      }
