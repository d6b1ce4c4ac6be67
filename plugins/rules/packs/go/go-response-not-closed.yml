id: go-response-not-closed
language: go
severity: warning
message: The response's body is never closed
note: >-
  Its connection and the goroutines that serve it are never released. Add
  `defer resp.Body.Close()` after the error check.
rule:
  kind: short_var_declaration
  all:
    - has: {field: right, regex: '^(http\.(Get|Post|PostForm)\(|(http\.DefaultClient|([a-z]+\.)?(httpC|c)lient)\.Do\(req\)$)'}
    - has: {field: left, has: {nthChild: 1, pattern: $RESPONSE, not: {regex: ^_$}}}
    - inside:
        stopBy: {any: [{kind: function_declaration}, {kind: method_declaration}, {kind: func_literal}]}
        any: [{kind: function_declaration}, {kind: method_declaration}, {kind: func_literal}]
        regex: '\.(Body|StatusCode)'
        # Anything that is given the response or its body may close it, except the usual readers.
        not:
          has:
            stopBy: end
            kind: identifier
            pattern: $RESPONSE
            not:
              inside:
                any:
                  - {kind: expression_list, inside: {kind: short_var_declaration, field: left}}
                  - {kind: selector_expression, not: {regex: '\.Body$'}}
                  - kind: selector_expression
                    inside: {kind: argument_list, inside: {regex: '^(io(util)?\.(ReadAll|Copy)|(json|xml)\.NewDecoder)\('}}
metadata:
  class: resource-leak
  tests: skip
  searches: file
  words: ['http.Get(', http.Post, '.Do(req)']
  bad:
    - |
      package main

      func load(url string, into any) error {
          resp, err := http.Get(url)
          if err != nil {
              return err
          }
          return json.NewDecoder(resp.Body).Decode(into)
      }
  good:
    - |
      package main

      func load(url string, into any) error {
          resp, err := http.Get(url)
          if err != nil {
              return err
          }
          defer resp.Body.Close()
          return json.NewDecoder(resp.Body).Decode(into)
      }
    - |
      package main

      func open(req *http.Request) (io.ReadCloser, error) {
          resp, err := client.Do(req)
          if err != nil {
              return nil, err
          }
          return resp.Body, nil
      }
